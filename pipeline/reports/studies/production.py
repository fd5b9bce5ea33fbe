"""How the side that was decided for has done in production since."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from pipeline.analysis.estimates import Estimate, Verdict, difference, verdicts
from pipeline.model.series import Series
from pipeline.reports.studies.record import Record
from pipeline.reports.summary import mean_of
from pipeline.reports.view import View
from pipeline.warehouse.queries.observations import SIGNALS
from pipeline.warehouse.queries.studies import side_rate_sums

FOLLOWED = ("asked_for_human", "handed_off", "corrected_assistant")

_SERIES = [series for series in SIGNALS if series.metric in FOLLOWED]


@dataclass(frozen=True)
class Followed:
    side: str
    series: Series
    before: Estimate | None  # None where the side has no conversations
    since: Estimate | None
    verdict: Verdict


def to_follow(view: View, record: Record) -> list[tuple[str, str, date]]:
    """The arguments of `follow`: for the side that was decided for, or both if neither was."""
    return [
        (record.sealed.by, side, view.project.store.day_of(decision.at))
        for decision in record.decisions[-1:]
        for side in ([decision.side] if decision.side else record.sealed.sides)
    ]


def in_production(view: View, record: Record) -> list[Followed]:
    return [row for arguments in to_follow(view, record) for row in follow(view, *arguments)]


def follow(view: View, by: str, side: str, day: date) -> list[Followed]:
    before, since = (
        {
            row["series"]: mean_of(_SERIES[row["series"]], row)
            for row in side_rate_sums(view.warehouse, _SERIES, by, side, days).iter_rows(named=True)
        }
        for days in ((None, day - timedelta(1)), (day, None))
    )
    changes = {i: difference(before[i], since[i]) for i in before.keys() & since.keys()}
    called = dict(zip(changes, verdicts(list(changes.values())), strict=True))
    return [
        Followed(side, series, before.get(i), since.get(i), called.get(i, "unclear"))
        for i, series in enumerate(_SERIES)
    ]


def weekly(view: View, by: str, side: str, series: Series) -> pl.DataFrame:
    """`period`, `value`, `low`, `high` and `n`."""
    sums = side_rate_sums(view.warehouse, [series], by, side, (None, None), weekly=True)
    rows = [(row["period"], mean_of(series, row)) for row in sums.iter_rows(named=True)]
    return pl.DataFrame(
        [
            (week, e.value, *((None, None) if e.too_few else (e.low, e.high)), e.n)
            for week, e in rows
        ],
        schema={"period": pl.Date, "value": float, "low": float, "high": float, "n": int},
        orient="row",
    )
