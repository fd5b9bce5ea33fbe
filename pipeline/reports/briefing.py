"""The morning's news in a few sentences: what moved, and what wants a look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.model.series import Series
from pipeline.reports import wording
from pipeline.reports.summary import Figure

HEADLINE_FIGURES = 5


@dataclass(frozen=True)
class News:
    text: str
    series: Series
    judgement: str


def headline_series(series: Sequence[Series]) -> tuple[Series, ...]:
    """Those that decide, then the survey and the signals.

    People's labels and the local judge stand in only where there is no judge.
    """
    judged = {one.metric for one in series if one.source == "judge"}
    rated = [
        one
        for one in series
        if one.source == "survey"
        or (one.primary and not (one.source in ("human", "local") and one.metric in judged))
    ]
    signals = [one for one in series if one.source == "signal"]
    return (*rated[: HEADLINE_FIGURES - 2], *signals)[:HEADLINE_FIGURES]


def lead(figures: Sequence[Figure], traffic: Mapping[str, Any]) -> str:
    """The first figure that is a score, or else the share that is flagged."""
    figure = next((one for one in figures if one.series.source != "signal"), None)
    if figure is None:
        flagged, total = traffic["flagged"], traffic["conversations"]
        if not flagged:
            return "No conversation shows signs of trouble."
        return f"Signs of trouble in {flagged:,} of {total:,} conversation{'s' * (total != 1)}."
    if figure.verdict != "unclear":
        return _moved(figure)
    series = figure.series
    level = f"{series.title} is {series.format(figure.estimate.value)}"
    if series.bounds and not series.is_rate:
        level += " on a scale of {:g} to {:g}".format(*series.bounds)
    if figure.estimate.too_few:
        return f"{level}, but from too few conversations to tell."
    return f"{level}, with no clear change." if figure.change else f"{level}."


def clear_moves(figures: Sequence[Figure], already_said: str) -> list[News]:
    """Those for the worse come first."""
    moves = [
        News(_moved(one), one.series, wording.judgement(one.series, one.verdict))
        for one in figures
        if one.verdict != "unclear"
    ]
    unsaid = (news for news in moves if news.text != already_said)
    return sorted(unsaid, key=lambda news: news.judgement != "worse")


def _moved(figure: Figure) -> str:
    series, verb = figure.series, "rose" if figure.verdict == "higher" else "fell"
    size = series.format_change(figure.change.value if figure.change else None).lstrip("+-")
    return f"{series.title} {verb} by {size}, to {series.format(figure.estimate.value)}."
