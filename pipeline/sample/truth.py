"""What a faultless judge would say about a dialogue."""

from typing import NamedTuple

from pipeline.model.metric import FAIL, NOT_APPLICABLE, SUCCESS
from pipeline.sample.dialogue import Dialogue
from pipeline.sample.plot import Plot


class Finding(NamedTuple):
    value: str
    reason: str


_UTILITY = {
    "good": 3,
    **dict.fromkeys(("asked_again", "detour", "wall_of_text", "loose_end"), 2),
    "partial": 1,
    **dict.fromkeys(("vague", "misread", "ignored", "outage"), 0),
    **dict.fromkeys(("invented", "botched", "pretended", "derailed"), -1),
}
_FAILED_CRITERIA = {
    "asked_again": ("context_aware",),
    "detour": ("relevant",),
    "wall_of_text": ("well_formatted",),
    "partial": ("proper_execution",),
    "vague": ("accurate",),
    "misread": ("relevant",),
    "ignored": ("context_aware",),
    "outage": ("proper_execution",),
    "invented": ("accurate",),
    "botched": ("proper_execution",),
    "pretended": ("accurate", "proper_execution"),
    "derailed": ("relevant", "context_aware"),
}
FLAWS = {
    "asked_again": "Asked again for details",
    "detour": "Misread the request at first",
    "wall_of_text": "Buried the answer in padding",
    "partial": "Left part of the job undone",
    "vague": "Gave a vague answer",
    "misread": "Misread the request",
    "ignored": "Ignored something already said",
    "outage": "Lookup tool failed",
    "invented": "Invented a fact",
    "botched": "Took the wrong action",
    "pretended": "Claimed an action it never made",
    "derailed": "Misread the request again",
}
_UNANSWERED = Finding(
    NOT_APPLICABLE, "The request was never answered, so there is no claim to check."
)
_ACCURACY = {
    "misread": _UNANSWERED,
    "derailed": _UNANSWERED,
    "partial": Finding(SUCCESS, "It was open about what it left undone, and invented nothing."),
    "outage": Finding(SUCCESS, "It admitted that the lookup failed instead of guessing."),
    "ignored": Finding(SUCCESS, "Nothing is invented; the fault is in what it overlooked."),
    "botched": Finding(SUCCESS, "It reported truthfully what it did, though that was wrong."),
}


def true_findings(dialogue: Dialogue) -> dict[str, Finding]:
    """Return utility, the five criteria and task_completed."""
    plot = dialogue.plot
    goal, fault = plot.situation.goal, _fault(plot)
    findings = {
        "utility": _utility(dialogue, fault),
        "relevant": Finding(SUCCESS, f"It understood that the user wanted to {goal}."),
        "context_aware": (
            Finding(SUCCESS, "It kept track of what the user had already said.")
            if dialogue.chat.turns > 1
            else Finding(NOT_APPLICABLE, "There is one turn, so nothing earlier to keep track of.")
        ),
        "well_formatted": Finding(SUCCESS, "The replies are short and easy to scan."),
        "accurate": _ACCURACY.get(plot.ending)
        or Finding(SUCCESS, f"The answer agrees with what {plot.situation.lookup.tool} returned."),
        "proper_execution": _execution(plot),
        "task_completed": (
            Finding(SUCCESS, f"The user came to {goal}, and got that.")
            if plot.reaches_goal
            else Finding(FAIL, f"The user came to {goal}, and left without that.")
        ),
    }
    for criterion in _FAILED_CRITERIA.get(plot.ending, ()):
        findings[criterion] = Finding(FAIL, fault)
    return findings


def _utility(dialogue: Dialogue, fault: str) -> Finding:
    plot = dialogue.plot
    reason = f"{plot.situation.good.reason} {fault}".strip() if plot.reaches_goal else fault
    if dialogue.frustrated:
        return Finding("-1", f"{reason} The user became frustrated and asked for a person.")
    if dialogue.asked_for_person:
        reason += " The user asked for a person."
    return Finding(str(_UTILITY[plot.ending]), reason)


def _execution(plot: Plot) -> Finding:
    action = plot.situation.action
    if not action:
        return Finding(NOT_APPLICABLE, "The request called for an answer, not an action.")
    if plot.reaches_goal:
        return Finding(SUCCESS, f"The {action.tool} call succeeded and matches what was reported.")
    return Finding(FAIL, f"The request needed a call to {action.tool}, which was never made.")


def _fault(plot: Plot) -> str:
    situation, topic = plot.situation, plot.mistaken_for.reason
    match plot.ending:
        case "good":
            return ""
        case "asked_again":
            what = {"order": "order number", "email": "email", None: "question"}
            return f"The user had to give their {what[plot.intent.identify_by]} twice."
        case "detour":
            return f"The first answer was about {topic}, and the user had to correct it."
        case "wall_of_text":
            return "The answer is buried in one long paragraph of boilerplate."
        case "loose_end":
            return "The follow-up question went unanswered."
        case "outage":
            return (
                f"The user wanted to {situation.goal}, but the {situation.lookup.tool} call failed."
            )
        case "derailed":
            return (
                f"The user wanted to {situation.goal}, but it talked about {topic}, "
                "even after being corrected."
            )
        case "pretended" if situation.action:
            return (
                f"The user wanted to {situation.goal} and was told it was taken care of, "
                f"but {situation.action.tool} was never called."
            )
    return situation.shortfalls[plot.ending].reason
