"""What a closed study found. Pairs of figures are in the sides' order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, median

from pipeline.analysis.agreement import Agreement
from pipeline.analysis.estimates import Estimate, Verdict, verdicts
from pipeline.analysis.preference import (
    Split,
    majority,
    paired_difference,
    split,
    vote_agreement,
)
from pipeline.model.study import Evaluation, JudgeVerdict
from pipeline.reports.studies.record import Record
from pipeline.studies.checklist import for_second_opinion
from pipeline.studies.evidence import citable, said_in

AGGREGATION = (
    "The prompt is the unit. People's choices on a prompt add up to one vote, and a draw is a tie. "
    "The preference rate is a side's share of the prompts that were not tied, with a 95% Wilson "
    "interval that uses Student's t in place of z.",
    "A dimension's difference is the mean over prompts of the second side's score minus the "
    "first's, averaged over people, with a 95% t interval. A difference is called only if it "
    "survives Benjamini–Hochberg across the dimensions. Dimensions are never added together.",
    "Agreement is Cohen's kappa on A, B or tie, with a bootstrap interval.",
    "The LLM judge is counted apart. It prefers a side only if it does so in both orders.",
    "Marked cases are counted, and the preference is also given without them. Work that the owner "
    "set aside is kept in the record and counted nowhere.",
)


@dataclass(frozen=True)
class DimensionResult:
    title: str
    means: tuple[float, ...]
    difference: Estimate  # second minus first
    verdict: Verdict


@dataclass(frozen=True)
class Critical:
    number: int
    side: str
    quote: str
    breaks: str
    evaluator: str


@dataclass(frozen=True)
class PairAgreement:
    evaluators: tuple[str, str]
    agreement: Agreement


@dataclass(frozen=True)
class JudgeResult:
    judge: str
    preference: Split  # of the prompts that it answered in both orders
    changed_with_order: int
    position: Split
    with_people: Agreement
    dimensions: list[DimensionResult]
    usd: float | None


@dataclass(frozen=True)
class Result:
    sides: tuple[str, str]
    prompts: int
    preference: Split
    unmarked: Split  # without the incomplete and ambiguous cases
    by_evaluator: dict[str, Split]
    by_confidence: dict[str, Split]  # of evaluations, not of prompts
    dimensions: list[DimensionResult]
    critical: list[Critical]
    agreements: list[PairAgreement]
    disagreements: list[int]
    marked: list[int]
    without_second: int  # cases that were due a second opinion, and had none
    position: Split  # A first, B second
    length: Split  # the shorter first, the longer second
    mean_characters: tuple[float, ...]
    timed_evaluations: int
    total_seconds: float
    median_seconds: float | None
    generation_usd: tuple[float | None, ...]
    generation_seconds: tuple[float | None, ...]  # the median for a reply
    judges: list[JudgeResult]


def study_result(record: Record) -> Result:
    study = record.study
    people = {case.number: on for case in study.cases if (on := record.people_on(case.number))}
    each = [(n, name, e) for n, on_case in people.items() for name, e in on_case.items()]
    votes = {n: majority([record.vote(n, e) for e in on.values()]) for n, on in people.items()}
    own = {
        one.name: {n: record.vote(n, e) for n, e in one.evaluations.items()}
        for one in study.counted
    }
    marked = sorted({n for n, _, e in each if e.mark != "clear"})
    lengths = {
        c.number: [sum(map(len, said_in(c.responses[k]))) for k in record.keys[c.number].labels]
        for c in study.readable
    }
    seconds = [e.seconds for _, _, e in each if e.seconds]
    usages = [[u for key in record.keys.values() if (u := key.usage[side])] for side in (0, 1)]
    return Result(
        sides=record.sealed.sides,
        prompts=len(people),
        preference=split(list(votes.values())),
        unmarked=split([vote for n, vote in votes.items() if n not in marked]),
        by_evaluator={name: split(list(cast.values())) for name, cast in own.items() if cast},
        by_confidence={
            level: split([record.vote(n, e) for n, _, e in each if e.confidence == level])
            for level in ("high", "medium", "low")
        },
        dimensions=_dimensions(record, {n: list(on.values()) for n, on in people.items()}),
        critical=[
            Critical(
                n, record.side_at(n, label), error.quote, _cited(record, n, error.breaks), name
            )
            for n, name, e in each
            for label, error in e.errors.items()
        ],
        agreements=[
            PairAgreement(
                (one, other), vote_agreement([(own[one][n], own[other][n]) for n in both])
            )
            for one, other in combinations(own, 2)
            if (both := own[one].keys() & own[other].keys())
        ],
        disagreements=[
            n
            for n, on in people.items()
            if len({(e.preference, *sorted(e.errors)) for e in on.values()}) > 1
        ],
        marked=marked,
        without_second=sum(len(people[case.number]) < 2 for case in for_second_opinion(study)),
        position=_position([on.values() for on in people.values()]),
        length=split([votes[n] * (1 if b > a else -1) for n, (a, b) in lengths.items() if a != b]),
        mean_characters=tuple(fmean(side) for side in zip(*lengths.values(), strict=True))
        or (0.0, 0.0),
        timed_evaluations=len(seconds),
        total_seconds=sum(seconds),
        median_seconds=median(seconds) if seconds else None,
        generation_usd=tuple(_total([usage.usd for usage in side]) for side in usages),
        generation_seconds=tuple(
            median(u.seconds for u in side) if side else None for side in usages
        ),
        judges=_judges(record, votes),
    )


def _dimensions(
    record: Record, by_case: Mapping[int, Sequence[Evaluation]]
) -> list[DimensionResult]:
    rubric = record.study.design.rubric
    scores = [
        [
            [fmean(e.scores[label][d.name] for e in given) for label in record.keys[n].labels]
            for n, given in by_case.items()
        ]
        for d in rubric
    ]
    differences = [paired_difference([b - a for a, b in pairs]) for pairs in scores]
    return [
        DimensionResult(d.title, tuple(map(fmean, zip(*pairs, strict=True))), difference, verdict)
        for d, pairs, difference, verdict in zip(
            rubric, scores, differences, verdicts(differences), strict=True
        )
    ]


def _position(by_case: Iterable[Iterable[Evaluation]]) -> Split:
    chosen = (Counter(e.preference for e in given) for given in by_case)
    return split([majority([count["B"], -count["A"]]) for count in chosen])


def _judges(record: Record, peoples: Mapping[int, int]) -> list[JudgeResult]:
    grouped: dict[str, dict[int, list[JudgeVerdict]]] = {}
    for verdict in record.verdicts:
        grouped.setdefault(verdict.judge, {}).setdefault(verdict.number, []).append(verdict)
    results = []
    for judge, by_case in grouped.items():
        both = {n: [v.evaluation for v in given] for n, given in by_case.items() if len(given) == 2}
        if not both:
            continue
        twice = {n: [record.vote(n, e) for e in given] for n, given in both.items()}
        votes = {n: one if one == other else 0 for n, (one, other) in twice.items()}
        # Whatever it chose in the case's order and not in the other, it chose for its place.
        places = [
            {"A": -1, "B": 1}.get(str(e.preference), 0) for given in both.values() for e in given
        ]
        results.append(
            JudgeResult(
                judge,
                split(list(votes.values())),
                sum(one != other for one, other in twice.values()),
                split([majority([a, -b]) for a, b in zip(places[::2], places[1::2], strict=True)]),
                vote_agreement([(peoples[n], vote) for n, vote in votes.items()]),
                _dimensions(record, both),
                _total([verdict.usd for given in by_case.values() for verdict in given]),
            )
        )
    return results


def _cited(record: Record, number: int, reference: str) -> str:
    design, case = record.study.design, record.study.cases[number - 1]
    return f"{reference}: {citable(case, design.facts, design.policy).get(reference, '')}"


def _total(costs: Sequence[float | None]) -> float | None:
    return sum(filter(None, costs), 0.0) if costs and None not in costs else None
