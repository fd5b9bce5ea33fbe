from collections.abc import Sequence

from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json
from pipeline.reports import wording
from pipeline.reports.alerts import Alert


def as_json(found: Sequence[Alert]) -> list[Json]:
    fields = ("day", "segment", "since", "last_day", "ongoing", "change")
    return [
        {"metric": a.series.metric, "source": a.series.source, **{f: getattr(a, f) for f in fields}}
        for a in found
    ]


def as_text(found: Sequence[Alert]) -> None:
    if found:
        print_table(
            ["Fired", "Where", "What"],
            ((a.day, wording.alert_place(a), wording.alert_move(a)) for a in found),
        )
    else:
        show("No alerts. A series is watched once it has a week of history.")
