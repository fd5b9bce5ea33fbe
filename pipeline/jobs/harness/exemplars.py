"""Picks the labelled conversations that a variant shows its judge."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from itertools import chain, zip_longest

from pipeline.model.conversation import Conversation
from pipeline.model.harness import Label

_NO_TIME = datetime.min.replace(tzinfo=UTC)


def pick_exemplars(
    labels: Iterable[Label], texts: Mapping[str, Conversation], per_metric: int
) -> list[Label]:
    """The newest label of each value in turn. A case that people disagree on teaches nothing."""

    def recency(label: Label) -> tuple[date, datetime, str]:
        # By day: within one import, the labels' times show only the order of their ids.
        started_at = texts[label.conversation_id].started_at
        return label.rated_at.date(), started_at or _NO_TIME, label.conversation_id

    cases: dict[tuple[str, str], list[Label]] = defaultdict(list)
    for label in sorted(labels, key=recency, reverse=True):
        cases[label.metric, label.conversation_id].append(label)
    queues: dict[str, dict[str, list[Label]]] = defaultdict(lambda: defaultdict(list))
    for newest, *others in cases.values():
        if all(other.value == newest.value for other in others):
            queues[newest.metric][newest.value].append(newest)
    picked = []
    for _, by_value in sorted(queues.items()):
        in_turn = chain.from_iterable(zip_longest(*by_value.values()))
        picked += [label for label in in_turn if label][:per_metric]
    return picked
