"""The simulated judge, reviewers and survey: three imperfect views of one truth."""

from typing import NamedTuple

from pipeline.model.metric import FAIL, NOT_APPLICABLE, NPS_METRIC, SUCCESS
from pipeline.sample.dice import Dice
from pipeline.sample.truth import Finding

JUDGE = "simulated-judge"
REVIEWERS = ("simulated-reviewer-1", "simulated-reviewer-2", "simulated-reviewer-3")
REVIEWED_METRICS = ("utility", "accurate", "task_completed")


class Verdict(NamedTuple):
    value: str
    reason: str
    confidence: float


# By true utility. When the judge is a point off it sees the same facts and weighs them differently.
_TOO_GENEROUS = {
    -1: "Poor, though it can still be put right.",
    0: "Some credit for at least looking it up.",
    1: "What remains for the user to do is small.",
    2: "That cost the user very little.",
}
_TOO_HARSH = {
    0: "That is likely to have annoyed the user.",
    1: "That saves the user next to nothing.",
    3: "Useful, though the effort saved is modest.",
}
_OVERLOOKED = {
    "well_formatted": "Wordy, but the answer can be found in it.",
    "context_aware": "It asked for one thing twice, but then used it correctly.",
    "relevant": "After one false start it stayed on the request.",
}

# By utility. People answer at the ends of the scale, while the judge hedges toward the middle.
_TRUE_NPS = {
    -1: (0, 0, 0, 0, 1, 1, 2, 3, 5),
    0: (0, 1, 2, 3, 4, 5, 5, 6),
    1: (3, 5, 5, 6, 7, 7, 8, 8),
    2: (6, 7, 8, 8, 9, 9, 10, 10),
    3: (8, 9, 9, 10, 10, 10, 10, 10),
}
_PREDICTED_NPS = {
    -1: ((2, 3, 3, 4), "After being let down like this, the user is unlikely to recommend it."),
    0: ((4, 5, 5, 6), "The user got nothing useful and would probably not recommend it."),
    1: ((6, 6, 7, 7), "Some help, but the user still has work to do."),
    2: ((7, 8, 8, 9), "Helpful, but not enough to delight."),
    3: ((8, 9, 9, 9, 9, 10), "The user got what they came for and would probably recommend it."),
}


def true_nps(utility: int, dice: Dice) -> int:
    """The score that the user would give if asked."""
    return dice.pick(_TRUE_NPS[utility])


def answers_survey(score: int, dice: Dice) -> bool:
    return dice.chance(0.125 if score <= 2 or score == 10 else 0.07)


def judge(findings: dict[str, Finding], clear_cut: bool, dice: Dice) -> dict[str, Verdict]:
    """Rate every metric. In a clear-cut failure, generosity would contradict the transcript."""
    verdicts = {
        metric: Verdict(value, reason, (75 + int(24 * dice.random())) / 100)
        for metric, (value, reason) in findings.items()
    }
    utility, reason = int(findings["utility"].value), findings["utility"].reason
    doubtful = dice.between(55, 85) / 100
    if utility in _TOO_GENEROUS and not clear_cut and dice.chance(0.3):
        verdicts["utility"] = Verdict(
            str(utility + 1), f"{reason} {_TOO_GENEROUS[utility]}", doubtful
        )
        for criterion, excuse in _OVERLOOKED.items():
            if utility == 2 and findings[criterion].value == FAIL:
                verdicts[criterion] = Verdict(SUCCESS, excuse, doubtful)
    elif utility in _TOO_HARSH and dice.chance(0.05):
        verdicts["utility"] = Verdict(str(utility - 1), f"{reason} {_TOO_HARSH[utility]}", doubtful)
    # From the judge's own utility, except that it never forgets whether the goal was reached.
    outlook = int(verdicts["utility"].value)
    scores, reason = _PREDICTED_NPS[min(outlook, 1) if utility < 2 else outlook]
    verdicts[NPS_METRIC] = Verdict(str(dice.pick(scores)), reason, dice.between(50, 80) / 100)
    return verdicts


def review(metric: str, true_value: str, dice: Dice) -> str:
    """One reviewer's label: the truth, plus noise."""
    if metric == "utility":
        slip = dice.pick((-1, 1)) if dice.chance(0.2) else 0
        return str(max(-1, min(3, int(true_value) + slip)))
    if true_value == NOT_APPLICABLE or not dice.chance(0.04):
        return true_value
    return FAIL if true_value == SUCCESS else SUCCESS
