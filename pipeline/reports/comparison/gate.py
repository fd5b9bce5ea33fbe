"""Whether B may be released. What cannot be told never passes."""

from dataclasses import dataclass
from typing import Literal

from pipeline.model.names import SETTINGS_FILE
from pipeline.reports.comparison.findings import direction
from pipeline.reports.comparison.phrases import (
    AWAITS_JUDGE,
    OBSTACLES,
    move,
    open_question,
    short_title,
)
from pipeline.reports.comparison.results import Comparison, Difference


@dataclass(frozen=True)
class Gate:
    status: Literal["passed", "regression", "undecided"]
    reasons: tuple[str, ...] = ()


def gate(result: Comparison) -> Gate:
    moved = [d for d in (*result.deciding, *result.segments) if d.is_clear]
    if worse := [d for d in moved if direction(d) == "worse"]:
        return Gate("regression", tuple(f"{move(d)}{_place(d)}." for d in worse))
    if doubts := [*_unmeasured(result), *_without_direction(moved)]:
        return Gate("undecided", tuple(doubts))
    remarks = [open_question(d) for d in result.deciding if d.reach][:1]
    remarks += [
        f"{move(d)}, which does not decide." for d in result.explaining if direction(d) == "worse"
    ]
    return Gate("passed", tuple(remarks))


def _unmeasured(result: Comparison) -> list[str]:
    has_answer = any(not d.obstacle for d in result.deciding)
    lines = [
        f"{short_title(d.series)}: {OBSTACLES[d.obstacle]}."
        for d in result.deciding
        if d.obstacle and (not has_answer or _is_missed(d))
    ]
    lines += [
        f"{short_title(one)}: measured on one side only."
        for one in result.one_sided
        if one.primary and one.source in ("judge", "outcome")
    ]
    return lines + [AWAITS_JUDGE] * result.awaits_judge


def _is_missed(d: Difference) -> bool:
    """Labels and some outcomes are always few, and would hold up every release."""
    is_blocked_outcome = d.series.source == "outcome" and d.obstacle != "too_few"
    return d.primary and (d.series.source == "judge" or is_blocked_outcome)


def _without_direction(moved: list[Difference]) -> list[str]:
    unknown = {d.series: None for d in moved if d.primary and d.series.higher_is_better is None}
    return [
        f"{short_title(one)} moved, and it is not known which way is better. In {SETTINGS_FILE}, "
        f'under [better], write "{one.metric}" = "higher" or "lower".'
        for one in unknown
    ]


def _place(difference: Difference) -> str:
    segment = difference.segment
    return f" for the {segment.kind} {segment.name}" if segment else ""
