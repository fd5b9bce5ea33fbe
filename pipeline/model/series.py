from dataclasses import dataclass
from typing import Literal

from pipeline.model.metric import title_of

SeriesSource = Literal["judge", "human", "survey", "local", "outcome", "signal"]

RETURN_DAYS = 7  # a user who starts another conversation within these "came back"
SIGNAL_WORDS = {
    "asked_for_human": "Asked for a person",
    "repeated_request": "Repeated their request",
    "mood_worsened": "Mood got worse",
    "mood_improved": "Mood got better",
    "corrected_assistant": "Corrected the assistant",
    "assistant_repeated": "Assistant repeated itself",
    "handed_off": "Handed to a person",
    "tool_error": "A tool failed",
    "slowest_reply": "Slowest reply",
}


@dataclass(frozen=True)
class Series:
    """Anything with a number for each conversation, which can be averaged, charted and compared."""

    metric: str
    source: SeriesSource
    definition: str = ""
    is_rate: bool = False  # every value is 0 or 1
    bounds: tuple[float, float] | None = None
    step: float = 1  # the least by which two values can differ; 0 if they are continuous
    higher_is_better: bool | None = None
    primary: bool = False
    # People's labels that were not drawn at random describe the labelled conversations only.
    of_all_traffic: bool = True

    @property
    def key(self) -> tuple[str, str]:
        return self.metric, self.source

    @property
    def title(self) -> str:
        if self.source == "survey":
            return "Survey score"
        if self.source == "signal":
            return SIGNAL_WORDS.get(self.metric) or title_of(self.metric)
        people = " (people)" if self.of_all_traffic else " (people, labelled only)"
        suffixes = {"human": people, "local": " (local judge)", "outcome": " (outcome)"}
        return title_of(self.metric) + suffixes.get(self.source, "")

    def format(self, value: float | None) -> str:
        if value is None:
            return "–"
        return f"{value:.1%}" if self.is_rate else f"{value:,.2f}"

    def format_change(self, value: float | None, *, unit: bool = True) -> str:
        if value is None:
            return "–"
        size, usual = (value * 100, 1) if self.is_rate else (value, 2)
        # A million conversations can show a slight change, which must not read as nothing.
        digits = next((n for n in range(usual, usual + 3) if round(size, n)), usual)
        return f"{size:+z,.{digits}f}{' pts' * (unit and self.is_rate)}"


@dataclass(frozen=True)
class ChoiceShare(Series):
    """A choice has no order, so each of its answers is compared as a rate."""

    choice: str = ""

    @property
    def title(self) -> str:
        return f"{super().title}: {title_of(self.choice)}"


def choice_of(series: Series) -> str | None:
    return series.choice if isinstance(series, ChoiceShare) else None
