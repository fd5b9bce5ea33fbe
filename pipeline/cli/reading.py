"""The commands that only read a project."""

from collections.abc import Callable
from enum import StrEnum
from importlib import import_module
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
    local = "local"


def status(
    context: typer.Context, as_json: JsonOption = False, project: ProjectOption = None
) -> None:
    """Show runs, coverage, rejected rows and spend."""
    from pipeline.cli.output import print_json
    from pipeline.cli.outputs.status import as_text
    from pipeline.reports.status import status as project_status

    result = project_status(open_view(context, project))
    (print_json if as_json else as_text)(result)


def export(
    context: typer.Context,
    what: Exportable,
    file: Annotated[Path, typer.Argument(dir_okay=False, help=".jsonl, .csv, .parquet or .xlsx")],
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Write de-identified conversations, facts, ratings or the list of rejected rows."""
    from pipeline.cli.output import counted, say
    from pipeline.export.contents import EXPORTS
    from pipeline.reports.studies.held import WITHHELD, held_conversations

    view = open_view(context, project)
    rows = EXPORTS[what](view, date_filters(first, last), file)
    if what in ("conversations", "facts") and (held := held_conversations(view.project)):
        say(f"{len(held):,} conversations are {WITHHELD}.")
    print(f"Wrote {counted(rows, 'row')} to {file}.")


def report(
    context: typer.Context,
    what: Report,
    as_json: JsonOption = False,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Report on quality, agreement, NPS, alerts, intents, failures or the local judge."""
    from pipeline.cli.output import print_json
    from pipeline.reports.agreement.report import agreements
    from pipeline.reports.alerts.report import alerts_with_examples
    from pipeline.reports.failures import all_failures
    from pipeline.reports.intents import intent_report
    from pipeline.reports.local_judge import local_judge_report
    from pipeline.reports.new_topics import new_topics
    from pipeline.reports.nps.report import nps_report
    from pipeline.reports.summary import summary

    compute: dict[str, Callable[..., object]] = {
        "summary": summary,
        "agreement": agreements,
        "nps": nps_report,
        "alerts": alerts_with_examples,
        "failures": all_failures,
        "local": local_judge_report,
        "intents": lambda view, filters: (intent_report(view, filters), new_topics(view, filters)),
    }
    result = compute[what](open_view(context, project), date_filters(first, last))
    output = import_module(f"pipeline.cli.outputs.{what}")
    if as_json:
        print_json(output.as_json(result))
    else:
        output.as_text(result)
