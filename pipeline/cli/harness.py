"""`chatgauge harness`: test variants of the judge against people's labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.options import (
    FromOption,
    JsonOption,
    ProjectOption,
    ToOption,
    date_filters,
    open_existing,
)
from pipeline.model.errors import ChatgaugeError

if TYPE_CHECKING:
    pass

app = typer.Typer(
    name="harness",
    help="Test variants of the judge on a frozen set of labelled conversations.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

MinKappa = Annotated[
    float | None,
    typer.Option(
        min=-1, max=1, help="Exit 1 if a weighted kappa is lower, or answers are missing."
    ),
]
MinExact = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="The same, for the share of labels that were matched."),
]
Gated = Annotated[
    str | None, typer.Option("--variant", help="Hold only this variant to the thresholds.")
]


@app.command()
def freeze(
    context: typer.Context,
    name: str,
    metrics: Annotated[
        list[str] | None, typer.Option("--metric", help="Only this metric. Can be repeated.")
    ] = None,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Freeze the labelled conversations and their labels as a goldset."""
    from pipeline.cli.output import say, show
    from pipeline.jobs.harness.freeze import freeze as freeze_goldset

    days, opened = date_filters(first, last), open_existing(context, project)
    goldset, earlier = freeze_goldset(opened, name, days.first_day, days.last_day, metrics or ())
    show(
        f"Froze {name}: {goldset.conversations:,} conversations with {goldset.labels:,} labels "
        f"on {', '.join(metric.name for metric in goldset.metrics)}."
    )
    if earlier:
        say(f"{earlier:,} of the labels were given before their conversation was revised.")
    show(f"Next: {opened.command(f'harness run {name} --dry-run')}")


@app.command()
def run(
    context: typer.Context,
    name: str,
    variants: Annotated[
        Path | None,
        typer.Argument(
            dir_okay=False, help="A TOML file. Default: your judge, per metric and consolidated."
        ),
    ] = None,
    exemplars: Annotated[
        bool, typer.Option("--exemplars", help="Test your judge without and with its exemplars.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print calls, tokens and dollars; ask nothing.")
    ] = False,
    budget: Annotated[
        float | None, typer.Option(min=0, help="Stands in for daily_budget_usd, this once.")
    ] = None,
    call_limit: Annotated[
        int | None, typer.Option(min=0, help="Stands in for daily_call_limit, this once.")
    ] = None,
    min_kappa: MinKappa = None,
    min_exact: MinExact = None,
    variant: Gated = None,
    as_json: JsonOption = False,
    project: ProjectOption = None,
) -> None:
    """Have each variant judge the goldset, and report."""
    from pipeline.cli.output import progress_display
    from pipeline.cli.outputs import harness as output
    from pipeline.jobs.harness.estimate import estimate
    from pipeline.jobs.harness.plan import make_plan
    from pipeline.jobs.harness.running import run_plan
    from pipeline.jobs.judging.calls import metered_calls
    from pipeline.model.variants import DEFAULT_VARIANTS, EXEMPLAR_VARIANTS, read_variants
    from pipeline.reports.harness.report import harness_report

    if exemplars and variants:
        raise typer.BadParameter('In a variants file, write exemplars = "current" instead.')
    usual = EXEMPLAR_VARIANTS if exemplars else DEFAULT_VARIANTS
    settings = read_variants(variants) if variants else usual
    _check_variant(variant, list(settings))
    opened = open_existing(context, project)
    with opened.only_run(), progress_display() as progress:
        plan = make_plan(opened, name, settings, budget, call_limit)
        if dry_run:
            output.print_estimate(estimate(opened, plan), as_json)
            return
        account = run_plan(opened, plan, metered_calls, progress)
        result = harness_report(opened, name)
    output.print_report(result, as_json)
    output.say_account(account)
    output.enforce(result, min_kappa, min_exact, variant)


@app.command()
def report(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Default: the one run last.")] = None,
    min_kappa: MinKappa = None,
    min_exact: MinExact = None,
    variant: Gated = None,
    as_json: JsonOption = False,
    project: ProjectOption = None,
) -> None:
    """Report on a goldset's latest run."""
    from pipeline.cli.outputs import harness as output
    from pipeline.reports.harness.report import harness_report

    result = harness_report(open_existing(context, project), name)
    _check_variant(variant, [one.name for one in result.variants])
    output.print_report(result, as_json)
    output.enforce(result, min_kappa, min_exact, variant)


@app.command("list")
def list_(
    context: typer.Context, as_json: JsonOption = False, project: ProjectOption = None
) -> None:
    """List the goldsets."""
    from pipeline.cli.outputs.harness import print_goldsets
    from pipeline.reports.harness.goldsets import list_goldsets

    print_goldsets(list_goldsets(open_existing(context, project)), as_json)


def _check_variant(variant: str | None, names: list[str]) -> None:
    """A misspelt name would hold nothing to the thresholds, and pass."""
    if variant is not None and variant not in names:
        raise ChatgaugeError(f"There is no variant {variant}. Use one of: {', '.join(names)}.")
