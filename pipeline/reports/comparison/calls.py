"""Verdicts, with chance findings held to 5% in each family of tests."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pipeline.analysis.comparison.inference import reach
from pipeline.analysis.estimates import LEVEL, verdicts
from pipeline.reports.comparison.results import Difference, Segment

CHANCE = 1 - LEVEL
FEWEST_IN_A_SEGMENT = 10  # on each side. Smaller ones would only raise the bar for the rest.


def called(family: Sequence[Difference], chance: float = CHANCE) -> list[Difference]:
    """In the same order."""
    testable = [d.estimate for d in family if not d.obstacle]
    found = iter(verdicts(testable, chance))
    decided = [d if d.obstacle else replace(d, verdict=next(found)) for d in family]
    return [
        d
        if d.obstacle or d.is_clear
        else replace(d, reach=reach(d.estimate, d.small, chance / len(testable)))
        for d in decided
    ]


def called_in_segments(differences: Sequence[Difference]) -> list[Difference]:
    """Agents and intents share the 5% equally, and so do the segments of each.

    A real change in one segment then does not lower the bar for another.
    """
    kinds: dict[str, dict[Segment, list[Difference]]] = defaultdict(lambda: defaultdict(list))
    for d in differences:
        if d.segment and not d.obstacle and min(d.n_a, d.n_b) >= FEWEST_IN_A_SEGMENT:
            kinds[d.segment.kind][d.segment].append(d)
    return [
        d
        for segments in kinds.values()
        for family in segments.values()
        for d in called(family, CHANCE / len(kinds) / len(segments))
    ]
