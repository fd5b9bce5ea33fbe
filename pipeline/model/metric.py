from dataclasses import dataclass
from typing import Literal

Kind = Literal["verdict", "scale", "choice"]

SUCCESS, FAIL, NOT_APPLICABLE = "success", "fail", "not_applicable"
NPS_METRIC, POLICY_METRIC = "predicted_nps", "policy_adherence"

_VERDICT_SPELLINGS = {
    **dict.fromkeys(["pass", "passed", "yes", "y", "true", "1", "1.0"], SUCCESS),
    **dict.fromkeys(["failed", "failure", "no", "n", "false", "0", "0.0"], FAIL),
}
_NOT_APPLICABLE_SPELLINGS = {NOT_APPLICABLE, "not applicable", "n/a", "na"}


def title_of(name: str) -> str:
    """A metric's, signal's or intent's name as a reader would write it."""
    words = name.replace("_", " ").replace(" nps", " NPS")
    return words[:1].upper() + words[1:]


@dataclass(frozen=True)
class Metric:
    """A question about a conversation, which a judge, a person or a survey can answer."""

    name: str
    definition: str
    scale: tuple[int, int] | None = None
    choices: tuple[str, ...] = ()
    example: str = ""  # a worked case, with its verdict
    fine: bool = False  # the judge answers in fractions of a point, and code rounds
    flag_on: tuple[str, ...] = ()  # the values that put a conversation on the flagged list
    primary: bool = False  # decisions rest on it; the others explain why it moved

    @property
    def kind(self) -> Kind:
        return "scale" if self.scale else "choice" if self.choices else "verdict"

    @property
    def values(self) -> tuple[str, ...]:
        """The answers that count as scored, lowest first."""
        if self.scale:
            return tuple(str(point) for point in range(self.scale[0], self.scale[1] + 1))
        return self.choices or (FAIL, SUCCESS)

    @property
    def shortfalls(self) -> tuple[str, ...]:
        """The answers that say that a conversation fell short."""
        return self.flag_on or ((FAIL,) if self.kind == "verdict" else ())

    def score(self, value: str) -> float | None:
        """The number that is averaged. Choices have no order, and so no score."""
        if self.kind == "choice":
            return None
        return float(value) if self.scale else float(value == SUCCESS)

    def read(self, text: str) -> str | None:
        """Return the value, or NOT_APPLICABLE, that someone meant by `text`; else None."""
        text = text.strip().casefold()
        for value in self.values:
            if text == value.casefold():
                return value
        if text in _NOT_APPLICABLE_SPELLINGS:
            return NOT_APPLICABLE
        if self.kind == "verdict":
            return _VERDICT_SPELLINGS.get(text)
        try:
            number = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            return None
        whole = f"{number + 0.0:g}"  # adding zero turns -0 into 0
        return whole if whole in self.values else None
