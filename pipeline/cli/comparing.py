"""The `compare` command."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.options import (
    FromOption,
    JsonOption,
    ProjectOption,
    ToOption,
    date_filters,
    open_view,
)
from pipeline.model.comparison import PERIOD, Sides
from pipeline.model.errors import ChatgaugeError

REGRESSION_EXIT_CODE = 3


def compare(
    context: typer.Context,
    a: str,
    b: str,
    by: Annotated[
        str,
        typer.Option(
            help="model, agent, intent, the name of a tag, or period (2026-11-01..2026-11-15)."
        ),
    ] = "model",
    adjust: Annotated[bool, typer.Option(help="Allow for the traffic that each side got.")] = True,
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help=f"Exit with {REGRESSION_EXIT_CODE} if B is clearly worse, overall or for an agent "
            "or intent, and with 1 if the two cannot be compared.",
        ),
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Also write a report to send on."),
    ] = None,
    as_json: JsonOption = False,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Compare B with A on every metric, outcome and signal."""
    from pipeline.cli.output import print_json, say
    from pipeline.cli.outputs import comparison
    from pipeline.reports.comparison.gate import gate
    from pipeline.reports.comparison.report import compare as compare_sides

    if by == PERIOD and (first or last):
        raise typer.BadParameter("Periods bring their own dates. Leave out --from and --to.")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("End the report's name in .html.")
    view = open_view(context, project)
    result = compare_sides(view, Sides(by, a, b), date_filters(first, last), adjust)
    if html:
        from pipeline.export.comparison import comparison_report
        from pipeline.saving import save_whole

        save_whole(html, comparison_report(view, result).encode())
        say(f"Wrote {html}.")
    if as_json:
        print_json(comparison.as_json(result))
    else:
        comparison.as_text(result)
    if not fail_on_regression:
        return
    decision = gate(result)
    reasons = "".join(f"\n  {reason}" for reason in decision.reasons)
    if decision.status == "undecided":
        raise ChatgaugeError(f"Cannot tell whether {b} is a regression.{reasons}")
    if decision.status == "regression":
        say(f"{b} is a regression.{reasons}")
        raise typer.Exit(REGRESSION_EXIT_CODE)
    say(f"No regression was found.{reasons}")
