"""The command that erases users and conversations."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.options import JsonOption, ProjectOption, open_project
from pipeline.model.errors import ChatgaugeError

if TYPE_CHECKING:
    from pipeline.jobs.forgetting.forget import Match


def forget(
    context: typer.Context,
    user: Annotated[
        list[str] | None,
        typer.Option("--user", metavar="ID", help="A user's id, as in your export. Repeatable."),
    ] = None,
    conversation: Annotated[
        list[str] | None,
        typer.Option("--conversation", metavar="ID", help="A conversation's id. Repeatable."),
    ] = None,
    users_from: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="One id on each line, or a table with user_id."),
    ] = None,
    conversations_from: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="One id on each line, or a table with conversation_id."),
    ] = None,
    allow_new: Annotated[
        bool, typer.Option("--allow-new", help="Read these users' conversations that start later.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count what each id stands for; erase nothing.")
    ] = False,
    as_json: JsonOption = False,
    project: ProjectOption = None,
) -> None:
    """Erase users or conversations for good, and keep them out of later imports."""
    users, ids = ([id_.strip() for id_ in given or ()] for given in (user, conversation))
    if not (users or ids or users_from or conversations_from) or "" in (*users, *ids):
        raise typer.BadParameter("Say what to forget: --user ID, --conversation ID, or a file.")
    if allow_new and not (users or users_from):
        raise typer.BadParameter("--allow-new is for users only.")
    from pipeline.cli.output import print_json, progress_display
    from pipeline.ingest.tables.id_lists import read_ids
    from pipeline.ingest.tables.imported import id_names, user_names
    from pipeline.jobs.forgetting import forget as job

    opened = open_project(context, project)
    if not opened.has_store:
        raise ChatgaugeError(f"There is no project at {opened.folder}, so nothing was forgotten.")
    if users_from:
        users += read_ids(users_from, "user_id", user_names(opened.settings))
    if conversations_from:
        ids += read_ids(conversations_from, "conversation_id", id_names(opened.settings))
    users, ids = list(dict.fromkeys(users)), list(dict.fromkeys(ids))
    with progress_display() as progress:
        matches = (
            job.find(opened, users, ids)
            if dry_run
            else job.forget(opened, users, ids, allow_new=allow_new, progress=progress)
        )
    counts = {
        "conversations": len({id_ for match in matches for id_ in match.conversation_ids}),
        "already_forgotten": sum(m.was_forgotten and not m.conversation_ids for m in matches),
        "unmatched": sum(not (m.was_forgotten or m.conversation_ids) for m in matches),
    }
    if as_json:
        print_json(counts)
    elif dry_run:
        _print_matches(matches, counts["conversations"])
    else:
        _print_done(**counts)


def _print_matches(matches: Sequence["Match"], conversations: int) -> None:
    from pipeline.cli.output import counted, print_table, show

    rows = (
        [match.given, f"{len(match.conversation_ids):,}", "forgotten" * match.was_forgotten]
        for match in matches
    )
    print_table(["Id", ">Conversations", ""], rows)
    show(f"Dry run: {counted(conversations, 'conversation')} would be erased.")


def _print_done(conversations: int, already_forgotten: int, unmatched: int) -> None:
    """It repeats no id, since a log would keep that."""
    from pipeline.cli.output import counted, say, show

    show(f"Erased {counted(conversations, 'conversation')}.")
    if already_forgotten:
        show(f"{counted(already_forgotten, 'id')} had been forgotten before.")
    if unmatched:
        show(
            f"{counted(unmatched, 'id')} matched no conversation, and will be kept out of later "
            "imports. Check the spelling: --dry-run counts the conversations of each id."
        )
    say("Your input files, exports, backups and batch files are not changed.")
