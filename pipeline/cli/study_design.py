"""The commands that design a study."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import typer

from pipeline.cli.options import FromOption, ProjectOption, ToOption, date_filters, open_view
from pipeline.model.errors import ChatgaugeError

Side = Annotated[str, typer.Argument(help="A side: a model's name, or a value of --by.")]
By = Annotated[str, typer.Option(help="What the sides are in production: model, agent or a tag.")]
Size = Annotated[
    int | None, typer.Option(min=1, help="How many prompts. Default: 30, or all of a file's.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="Default: a secret one, recorded.")]
Url = Annotated[str | None, typer.Option(help="Generate this side's replies at this address.")]
Model = Annotated[str | None, typer.Option(help="The model there. Default: the side's name.")]
KeyVariable = Annotated[str | None, typer.Option(help="The variable that holds the key for it.")]


def _file(help_: str) -> object:
    return typer.Option(metavar="FILE", dir_okay=False, help=help_)


def create(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="Evaluators see it, so it must name no model.")],
    a: Side,
    b: Side,
    by: By = "model",
    prompts: Annotated[Path | None, _file("Prompts. Default: from stored conversations.")] = None,
    replies: Annotated[
        list[Path] | None, _file("Both sides' replies, with their prompts or their ids.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Compare whole stored conversations by task_id.")
    ] = False,
    url_a: Url = None,
    url_b: Url = None,
    model_a: Model = None,
    model_b: Model = None,
    key_env_a: KeyVariable = None,
    key_env_b: KeyVariable = None,
    temperature: Annotated[
        float | None, typer.Option(min=0, max=2, help="For both. Default: none is sent.")
    ] = None,
    tools: Annotated[Path | None, _file("The tools that both are offered, as JSON.")] = None,
    facts: Annotated[Path | None, _file("Reference facts, one a line.")] = None,
    policy: Annotated[Path | None, _file("Rules, one a line. Default: the judge's policy.")] = None,
    critical: Annotated[str, typer.Option(help="What counts as a critical error.")] = "",
    second: Annotated[
        Literal["flagged", "all"],
        typer.Option(help="A second evaluator gets the low-confidence and critical cases, or all."),
    ] = "flagged",
    size: Size = None,
    seed: Seed = None,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Freeze a blind study of A against B.

    The replies come from --replies, from --url-a and --url-b, or from --whole conversations.
    """
    from pipeline.cli.output import progress_display, say, show
    from pipeline.jobs.studies.creating import create_study
    from pipeline.jobs.studies.request import Request, read_tools
    from pipeline.model.study import USUAL_PROMPTS, Endpoint, Generation

    opened, generation = open_view(context, project).project, None
    if url_a and url_b:
        endpoints = (
            Endpoint(model_a or a, url_a, key_env_a),
            Endpoint(model_b or b, url_b, key_env_b),
        )
        most = opened.settings.judge.max_output_tokens
        generation = Generation(endpoints, temperature, read_tools(_text(tools)), most)
    elif any(
        (url_a, url_b, model_a, model_b, key_env_a, key_env_b, tools, temperature is not None)
    ):
        raise typer.BadParameter("To generate replies, give both --url-a and --url-b.")
    elif not (whole or prompts or replies):
        raise typer.BadParameter(
            "Give --replies FILE, --url-a and --url-b, or --whole. "
            "chatgauge study prompts writes a file to put replies in."
        )
    request = Request(
        name=name,
        sides=(a, b),
        by=by,
        files=tuple(dict.fromkeys(filter(None, [prompts, *(replies or ())]))),
        generation=generation,
        is_whole=whole,
        size=size,
        filters=date_filters(first, last),
        seed=seed,
        facts=_text(facts),
        policy=_text(policy),
        critical=critical,
        second=second,
    )
    with progress_display() as progress:
        count = create_study(opened, request, progress)
    show(f"Froze {name} with {count:,} prompts.")
    if count < USUAL_PROMPTS * 2 // 3:
        say(f"With fewer than about {USUAL_PROMPTS}, only a one-sided preference can be told.")
    show(f"Evaluators open /studies?study={quote(name)} in: {opened.command('dashboard')}")


def prompts(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(dir_okay=False, help=".xlsx, .csv or .jsonl")],
    a: Side,
    b: Side,
    by: By = "model",
    size: Size = None,
    seed: Seed = None,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Draw prompts from stored conversations into a file, to fill with both sides' replies."""
    from pipeline.cli.output import show
    from pipeline.export.studies import write_prompts
    from pipeline.jobs.studies.request import Request

    days = date_filters(first, last)
    request = Request(name=file.name, sides=(a, b), by=by, size=size, filters=days, seed=seed)
    count = write_prompts(open_view(context, project).project, request, file)
    show(f"Wrote {count:,} prompts to {file}. Fill it in, and give it to study create --replies.")


def _text(path: Path | None) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") if path else ""
    except UnicodeDecodeError:
        raise ChatgaugeError(f"{path} is not UTF-8 text. Save it as plain text in UTF-8.") from None
