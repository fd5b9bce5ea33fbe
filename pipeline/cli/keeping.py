"""The commands that back up, restore and move a project."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.options import ProjectOption, open_project

app = typer.Typer()


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    without_key: Annotated[
        bool, typer.Option("--without-key", help="Leave the key out, to keep it elsewhere.")
    ] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file.")] = False,
    project: ProjectOption = None,
) -> None:
    """Write the store, the settings and the key to one file. A run may go on meanwhile."""
    from pipeline.cli.output import progress_display, say, show
    from pipeline.keeping.backup import back_up

    opened = open_project(context, project)
    with progress_display() as progress:
        has_key = back_up(opened, file, progress, with_key=not without_key, replace=replace)
    show(f"Wrote {file}.")
    say(
        "It holds the project's key, so keep it as private as the project."
        if has_key
        else "It does not hold the project's key. Keep that too: no data can be added without it."
    )


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file that backup wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Erase what the project holds now.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """Put a backup into an empty project."""
    from pipeline.cli.output import progress_display, say, show
    from pipeline.keeping.restore import restore as put_back

    opened = open_project(context, project)
    with progress_display() as progress:
        notices = put_back(opened, file, progress, replace=replace)
    show(f"Restored {file} into {opened.folder}.")
    for notice in notices:
        say(notice)


@app.command()
def move_store(
    context: typer.Context,
    url: Annotated[
        str | None, typer.Argument(help="A PostgreSQL URL with no password. Default: [store].")
    ] = None,
    url_env: Annotated[
        str | None,
        typer.Option("--url-env", metavar="NAME", help="A variable that holds the URL."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Erase a project that the database holds.")
    ] = False,
    project: ProjectOption = None,
) -> None:
    """Move the store from SQLite to PostgreSQL, and point the settings there."""
    url, url_env = ((given or "").strip() or None for given in (url, url_env))
    if url and url_env:
        raise typer.BadParameter("Give the URL or --url-env, not both.")
    from pipeline.cli.output import progress_display, show
    from pipeline.keeping.move import move_store as move
    from pipeline.model.engine_settings import DatabaseSettings

    opened = open_project(context, project)
    address = DatabaseSettings(url=url, url_env=url_env) if url or url_env else None
    with progress_display() as progress:
        name = move(opened, address, progress, replace=replace)
    show(f"The store is now {name}. {opened.sqlite_path} is out of use, and can be deleted.")
