"""The agents and intents where a change happened, each named once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pipeline.reports.comparison.results import Comparison, Difference, Finding, Segment
from pipeline.reports.wording import judgement

MOST = 0.7
STANDS_OUT = 1.5  # times the overall change


def findings(comparison: Comparison, agents_of_intents: Mapping[str, str]) -> list[Finding]:
    """The strongest first. A segment that only moved with all the rest is no finding."""
    moved: dict[tuple[Segment, str], list[Difference]] = defaultdict(list)
    for d in comparison.segments:
        if d.segment and d.is_clear:
            moved[d.segment, direction(d)].append(d)
    found = [Finding(segment, tuple(own)) for (segment, _), own in moved.items()]
    for agent in [one for one in found if one.segment.kind == "agent"]:
        intents = [
            one
            for one in found
            if one.segment.kind == "intent"
            and agents_of_intents.get(one.segment.name) == agent.segment.name
            and direction(one.moved[0]) == direction(agent.moved[0])
        ]
        repeats = [agent] if _lies_in(intents, agent, comparison.segments) else intents
        found = [one for one in found if one not in repeats]
    found.sort(key=lambda one: min(d.estimate.p_value for d in one.moved))
    overall = {d.series: d for d in comparison.differences}
    return [
        replace(one, share=_share(one.moved[0], overall[one.moved[0].series]))
        for one in found
        if any(_stands_out(d, overall[d.series]) for d in one.moved)
    ]


def direction(difference: Difference) -> str:
    return judgement(difference.series, difference.verdict)


def _lies_in(intents: Sequence[Finding], agent: Finding, segments: Sequence[Difference]) -> bool:
    """Whether these intents hold most of the agent's change, without being most of the agent."""
    whole, names = agent.moved[0], [one.segment for one in intents]
    parts = [d for d in segments if d.series == whole.series and d.segment in names]
    is_most_of_agent = sum(d.weight for d in parts) > MOST * whole.weight
    return sum(map(_amount, parts)) / _amount(whole) >= MOST and not is_most_of_agent


def _stands_out(part: Difference, whole: Difference) -> bool:
    return whole.verdict != part.verdict or part.estimate.value / whole.estimate.value >= STANDS_OUT


def _share(part: Difference, whole: Difference) -> float | None:
    if whole.verdict != part.verdict or whole.method != part.method:
        return None
    return min(_amount(part) / _amount(whole), 1.0)


def _amount(difference: Difference) -> float:
    return difference.weight * difference.estimate.value
