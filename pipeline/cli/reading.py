"""The commands that only read a project."""

from collections.abc import Callable
from enum import StrEnum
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


class Exportable(StrEnum):
    conversations = "conversations"
    facts = "facts"
    ratings = "ratings"
    rejected = "rejected"


class Report(StrEnum):
    summary = "summary"
    agreement = "agreement"
    nps = "nps"
    alerts = "alerts"
    intents = "intents"
    failures = "failures"


def status(
    context: typer.Context, as_json: JsonOption = False, project: ProjectOption = None
) -> None:
    """Show runs, coverage, rejected rows and spend."""
    from pipeline.cli import as_text
    from pipeline.cli.output import print_json
    from pipeline.reports.status import status as project_status

    result = project_status(open_view(context, project))
    (print_json if as_json else as_text.status)(result)


def export(
    context: typer.Context,
    what: Exportable,
    file: Annotated[Path, typer.Argument(dir_okay=False, help=".jsonl, .csv, .parquet or .xlsx")],
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Write de-identified conversations, facts, ratings or the list of rejected rows."""
    from pipeline.export.contents import EXPORTS

    rows = EXPORTS[what](open_view(context, project), date_filters(first, last), file)
    print(f"Wrote {rows:,} rows to {file}.")


def report(
    context: typer.Context,
    what: Report,
    as_json: JsonOption = False,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Report on quality, the judge's agreement with people, NPS, alerts, intents or failures."""
    from pipeline.cli import as_json as json_shapes
    from pipeline.cli import as_text
    from pipeline.cli.output import print_json
    from pipeline.reports.agreement import agreements
    from pipeline.reports.alerts import alerts
    from pipeline.reports.failures import all_failures
    from pipeline.reports.intents import intent_report
    from pipeline.reports.new_topics import new_topics
    from pipeline.reports.nps import nps_report
    from pipeline.reports.summary import summary

    compute: dict[str, Callable[..., object]] = {
        "summary": summary,
        "agreement": agreements,
        "nps": nps_report,
        "alerts": alerts,
        "failures": all_failures,
        "intents": lambda view, filters: (intent_report(view, filters), new_topics(view, filters)),
    }
    result = compute[what](open_view(context, project), date_filters(first, last))
    if as_json:
        print_json(getattr(json_shapes, what)(result))
    else:
        getattr(as_text, what)(result)


def compare(
    context: typer.Context,
    a: str,
    b: str,
    by: Annotated[str, typer.Option(help="model, agent, intent or the name of a tag.")] = "model",
    as_json: JsonOption = False,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Compare B with A on every metric, outcome and signal."""
    from pipeline.cli import as_json as json_shapes
    from pipeline.cli import as_text
    from pipeline.cli.output import print_json
    from pipeline.reports.compare import compare as compare_sides
    from pipeline.warehouse.queries.contrasts import Sides

    result = compare_sides(open_view(context, project), Sides(by, a, b), date_filters(first, last))
    if as_json:
        print_json(json_shapes.comparison(result))
    else:
        as_text.comparison(result)
