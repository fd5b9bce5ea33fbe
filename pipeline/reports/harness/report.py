"""The latest harness run over a goldset: each variant against people, and against the first."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pipeline.analysis import harness as statistics
from pipeline.analysis.estimates import Estimate, Verdict, verdicts
from pipeline.analysis.harness import NO_SCORE, Band, Interval, Pairs
from pipeline.model.errors import ChatgaugeError
from pipeline.model.harness import Goldset, Result, Usage, VariantSummary
from pipeline.model.metric import NOT_APPLICABLE, Metric
from pipeline.project import Project
from pipeline.store.harness.goldsets import read_labels, require_goldset
from pipeline.store.harness.runs import read_results, read_runs

People = Mapping[str, Sequence[str]]  # the labels of each conversation, on one metric
Results = Mapping[str, Result]  # by conversation


@dataclass(frozen=True)
class Coverage:
    """In conversations. Only the first two enter any statistic."""

    scored: int
    not_applicable: int
    failed: int
    pending: int

    @property
    def answered(self) -> int:
        return self.scored + self.not_applicable

    @property
    def total(self) -> int:
        return self.answered + self.failed + self.pending


@dataclass(frozen=True)
class Score:
    variant: str
    metric: str
    coverage: Coverage
    usage: Usage
    n: int = 0  # labels
    exact: Interval | None = None
    weighted_kappa: Interval | None = None
    auroc: Interval | None = None
    by_confidence: Sequence[Band] = ()


@dataclass(frozen=True)
class Difference:
    """This variant minus the first, on the conversations that both answered."""

    variant: str
    metric: str
    n: int
    exact: Interval
    weighted_kappa: Interval | None
    verdict: Verdict = "unclear"  # on `exact`


@dataclass(frozen=True)
class Flip:
    variant: str
    metric: str
    conversation_id: str
    change: str  # fixed, broke or neither: by how many people's labels each answer matches
    people: Sequence[str]
    first_value: str
    first_reason: str
    value: str
    reason: str


@dataclass(frozen=True)
class HarnessReport:
    goldset: Goldset
    variants: Sequence[VariantSummary]
    held_out: int
    complete: bool
    stopped: str | None
    usage: dict[str, Usage]  # by variant
    failures: dict[str, int]  # by reason
    scores: list[Score]
    differences: list[Difference]
    flips: list[Flip]


def harness_report(project: Project, name: str | None = None) -> HarnessReport:
    """Without a name, of the goldset that was run last."""
    with project.store.read() as connection:
        runs = read_runs(connection)
        name = name or max(runs, key=lambda goldset: runs[goldset].run_id, default=None)
        if name is None:
            raise ChatgaugeError("The harness has not been run. See chatgauge harness --help.")
        goldset = require_goldset(connection, name)
        if name not in runs:
            raise ChatgaugeError(f"{name} has not been run. Next: chatgauge harness run {name}")
        labels, all_results = read_labels(connection, name), read_results(connection, name)
    run, held_out = runs[name], set(runs[name].held_out)
    people: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for label in labels:
        if label.conversation_id not in held_out:
            people[label.metric][label.conversation_id].append(label.value)
    results: dict[tuple[str, str], dict[str, Result]] = defaultdict(dict)
    for result in all_results:
        results[result.metric, result.variant][result.conversation_id] = result

    names = [variant.name for variant in run.variants]
    scores, compared, flips = [], [], []
    for metric in goldset.metrics:
        own, first = people[metric.name], results[metric.name, names[0]]
        scores += [_score(v, metric, own, results[metric.name, v]) for v in names]
        for variant in names[1:]:
            other = results[metric.name, variant]
            both = {i: own[i] for i in own if _has_answer(first, i) and _has_answer(other, i)}
            compared += [_difference(variant, metric, both, first, other)] if both else []
            flips += [
                _flip(both[i], first[i], other[i]) for i in both if first[i].value != other[i].value
            ]
    called = verdicts([estimate for _, estimate in compared])
    return HarnessReport(
        goldset,
        run.variants,
        len(held_out),
        complete=all(score.coverage.answered == score.coverage.total for score in scores),
        stopped=run.stopped,
        usage={v: sum((s.usage for s in scores if s.variant == v), Usage()) for v in names},
        failures=dict(Counter(r.reason for r in all_results if r.value is None).most_common()),
        scores=scores,
        differences=[replace(d, verdict=v) for (d, _), v in zip(compared, called, strict=True)],
        flips=flips,
    )


def _has_answer(results: Results, id_: str) -> bool:
    return id_ in results and results[id_].value is not None


def _pairs(metric: Metric, people: People, results: Results) -> Pairs:
    codes: dict[str | None, int] = {value: i for i, value in enumerate(metric.values)}
    codes[NOT_APPLICABLE] = NO_SCORE
    return statistics.make_pairs(
        [
            (id_, codes[label], codes[results[id_].value], results[id_].confidence or 0.0)
            for id_, labels in people.items()
            for label in labels
        ]
    )


def _score(variant: str, metric: Metric, people: People, results: Results) -> Score:
    values = Counter(result.value for result in results.values())
    failed, not_applicable = values[None], values[NOT_APPLICABLE]
    scored = len(results) - failed - not_applicable
    coverage = Coverage(scored, not_applicable, failed, len(people) - len(results))
    usage = sum((result.usage for result in results.values()), Usage())
    if not coverage.answered:
        return Score(variant, metric.name, coverage, usage)
    pairs = _pairs(metric, {i: people[i] for i in people if _has_answer(results, i)}, results)
    return Score(
        variant,
        metric.name,
        coverage,
        usage,
        len(pairs.human),
        statistics.exact(pairs),
        statistics.kappa(pairs, metric),
        statistics.auroc(pairs),
        statistics.by_confidence(pairs),
    )


def _difference(
    variant: str, metric: Metric, people: People, first: Results, other: Results
) -> tuple[Difference, Estimate]:
    pairs = _pairs(metric, people, first), _pairs(metric, people, other)
    change = statistics.exact_difference(*pairs)
    kappa = statistics.kappa_difference(*pairs, metric)
    exact = Interval(change.value, change.low, change.high)
    return Difference(variant, metric.name, change.n, exact, kappa), change


def _flip(people: Sequence[str], first: Result, other: Result) -> Flip:
    gain = people.count(other.value) - people.count(first.value)
    return Flip(
        other.variant,
        other.metric,
        other.conversation_id,
        "fixed" if gain > 0 else "broke" if gain < 0 else "neither",
        people,
        str(first.value),
        first.reason,
        str(other.value),
        other.reason,
    )
