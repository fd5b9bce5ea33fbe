"""The main ways in which conversations go wrong, from the judge's reasons."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.learn.reasons import group_reasons
from pipeline.learn.texts import texts_of
from pipeline.model.filters import Filters
from pipeline.model.metric import Metric
from pipeline.reports.summary import series_with_data
from pipeline.reports.view import View
from pipeline.store.intents import read_texts
from pipeline.store.ratings import read_reasons
from pipeline.warehouse.queries.shortfalls import sample_of_shortfalls, shortfall_totals

REASONS_READ = 600
EXAMPLES = 5


@dataclass(frozen=True)
class Example:
    conversation_id: str
    reason: str
    flaw: str | None


@dataclass(frozen=True)
class Way:
    flaw: str | None  # the judge's commonest name for it
    is_rest: bool  # the reasons that fit none of the main ways
    share: float  # of the conversations that fell short, weighted to all traffic
    reasons: int
    examples: list[Example]  # the most typical first
    conversation_ids: list[str]


@dataclass(frozen=True)
class Failures:
    metric: str
    verdicts: int
    conversations: int  # estimated, of all traffic
    ways: list[Way]


def failing_metrics(view: View, filters: Filters) -> list[Metric]:
    judged = (one.metric for one in series_with_data(view, filters) if one.source == "judge")
    return [metric for name in judged if (metric := view.project.metrics[name]).shortfalls]


def failures(view: View, metric: Metric, filters: Filters) -> Failures:
    totals = shortfall_totals(view.warehouse, metric, filters)
    sample = sample_of_shortfalls(view.warehouse, metric, filters, REASONS_READ)
    ids = sample["conversation_id"].to_list()
    with view.project.store.read() as connection:
        reasons = read_reasons(connection, ids, metric.name)
        texts = {r.id: texts_of(r.opening, r.messages).whole for r in read_texts(connection, ids)}
    found = [
        (Example(id_, *reasons[id_, version]), weight)
        for id_, version, weight in sample.iter_rows()
        if (id_, version) in reasons and id_ in texts
    ]
    main = []
    if found:
        rows = ((e.reason, e.flaw, texts[e.conversation_id]) for e, _ in found)
        main = group_reasons(*zip(*rows, strict=True))
    total = sum(weight for _, weight in found)
    ways = sorted(
        (_way([found[i] for i in group], total) for group in main), key=lambda w: -w.share
    )
    if rest := sorted(set(range(len(found))).difference(*main)):
        ways.append(replace(_way([found[i] for i in rest], total), flaw=None, is_rest=True))
    return Failures(metric.name, totals["n"], round(totals["conversations"]), ways)


def _way(members: Sequence[tuple[Example, float]], total: float) -> Way:
    names = Counter(example.flaw for example, _ in members if example.flaw)
    different = list({example.reason: example for example, _ in members}.values())
    share = sum(weight for _, weight in members) / total
    name = max(names, key=names.__getitem__, default=None)
    ids = [example.conversation_id for example, _ in members]
    return Way(name, False, share, len(members), different[:EXAMPLES], ids)


def all_failures(view: View, filters: Filters) -> list[Failures]:
    return [failures(view, metric, filters) for metric in failing_metrics(view, filters)]
