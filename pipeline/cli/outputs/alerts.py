from collections.abc import Sequence

from pipeline.cli.output import show
from pipeline.cli.outputs.common import Json
from pipeline.model.alert import Move
from pipeline.reports.alerts import wording
from pipeline.reports.alerts.report import Alert


def as_json(found: Sequence[Alert]) -> list[Json]:
    fields = ("day", "id", "since", "last_day", "ongoing", "acknowledged_at", "acknowledged_by")
    return [
        {
            **_move(alert.lead),
            **{name: getattr(alert, name) for name in fields},
            "status": wording.status(alert),
            "also_moved": [_move(move) for move in alert.moves[1:]],
            "around_then": [{"day": m.day, "kind": m.kind, "text": m.text} for m in alert.marks],
            "examples": alert.examples,
        }
        for alert in found
    ]


def as_text(found: Sequence[Alert]) -> None:
    show(wording.in_short(found) + f" {wording.NONE_YET}" * (not found))
    for alert in found:
        show()
        show(wording.headline(alert))
        state = f"{wording.status(alert).title()}, {wording.period(alert)}; fired on {alert.day}."
        examples = [f"Examples: {', '.join(alert.examples)}"] * bool(alert.examples)
        for line in (f"{state} Id: {alert.id}", *wording.details(alert), *examples):
            show(f"  {line}")


def _move(move: Move) -> Json:
    low, high = wording.interval(move)
    return {
        "metric": move.watched.series.metric,
        "source": move.watched.series.source,
        "choice": move.watched.choice,
        "segment": str(move.segment),
        "usual": move.usual,
        "change": move.change,
        "low": low,
        "high": high,
        "n": move.n,
    }
