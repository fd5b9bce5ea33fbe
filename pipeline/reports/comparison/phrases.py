"""One difference in words."""

import math
from collections.abc import Sequence

from pipeline.model.series import Series
from pipeline.reports.comparison.calls import CHANCE
from pipeline.reports.comparison.results import Difference, Obstacle
from pipeline.reports.wording import change_interval

OBSTACLES: dict[Obstacle, str] = {
    "too_few": "too few to tell",
    "different_traffic": "too little traffic of the same kind",
    "different_judges": "scored by different judges",
}
AWAITS_JUDGE = "The judge has not scored both sides."
FIGURES = ("A", "B", "Raw", "B − A", "95% interval", "n")
FIGURES_EXPLAINED = (
    "A and B are plain means, and Raw is their difference. B − A is paired or adjusted."
)
NOTES_EXPLAINED = (
    "“Could show” is the change that these data would have found four times in five, and “needs” "
    "counts scored conversations."
)


def figures(d: Difference) -> list[str]:
    """As `FIGURES` heads them."""
    return [
        *map(d.series.format, (d.a, d.b)),
        d.series.format_change(d.raw, unit=False),
        *(
            ("–", "–")
            if d.obstacle
            else (d.series.format_change(d.estimate.value), change_interval(d.series, d.estimate))
        ),
        f"{d.n_a:,} / {d.n_b:,}",
    ]


def note(d: Difference) -> str:
    """Why there is no verdict, and what would give one."""
    if d.obstacle:
        return f"{OBSTACLES[d.obstacle].capitalize()}."
    if not d.reach:
        return ""
    if not d.reach.more:
        return f"{_bounded(d)}."
    if d.estimate.p_value < CHANCE:
        return f"May be chance, among so many; needs {d.reach.more:,} more."
    if _is_beyond_the_scale(d.series, d.reach.detectable):
        return f"Too few to show any change; needs {d.reach.more:,} more."
    return f"Could show {amount(d.series, d.reach.detectable)}; needs {d.reach.more:,} more."


def open_question(d: Difference) -> str:
    title = short_title(d.series)
    if not d.reach or not d.reach.more:
        return f"{_bounded(d)} in {title}."
    seen = f"would have shown a change of {amount(d.series, d.reach.detectable)}"
    if _is_beyond_the_scale(d.series, d.reach.detectable):
        seen = "are too few to show any change"
    return (
        f"These data {seen} in {title}. About {d.reach.more:,} more scored conversations, "
        f"beside the {d.estimate.n:,} that count now, would settle one of "
        f"{amount(d.series, d.reach.target)}."
    )


def move(d: Difference) -> str:
    """Such as: Resolved is 15.0 points higher (3.9 to 25.6)."""
    ends = sorted(abs(end or 0) for end in (d.estimate.low, d.estimate.high))
    low, high = (amount(d.series, end).removesuffix(" points") for end in ends)
    size = amount(d.series, d.estimate.value)
    return f"{short_title(d.series)} is {size} {d.verdict} ({low} to {high})"


def amount(series: Series, change: float) -> str:
    size, digits = (abs(change) * 100, 1) if series.is_rate else (abs(change), 2)
    # A cost per chat, or a slight change in a million chats, must not read as nothing.
    number = f"{size:.2g}" if 0 < size < 10**-digits else f"{size:,.{digits}f}"
    return f"{number}{' points' * series.is_rate}"


def short_title(series: Series) -> str:
    return series.title.removesuffix(" (outcome)")


def listed(items: Sequence[str], most: int) -> str:
    shown = list(items) if len(items) <= most + 1 else [*items[:most], f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _bounded(d: Difference) -> str:
    return f"No change of more than {amount(d.series, d.largest)}" if d.largest else "No change"


def _is_beyond_the_scale(series: Series, change: float) -> bool:
    low, high = (0, 1) if series.is_rate else series.bounds or (0, math.inf)
    return change > high - low
