"""Picks, from a goldset, the labelled conversations that a variant shows its judge."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime

from pipeline.judge.exemplars import spread
from pipeline.model.conversation import Conversation
from pipeline.model.exemplar import Exemplar
from pipeline.model.harness import Label

_NO_TIME = datetime.min.replace(tzinfo=UTC)


def pick_exemplars(
    labels: Iterable[Label], texts: Mapping[str, Conversation], per_metric: int
) -> tuple[Exemplar, ...]:
    """A case that people disagree on teaches nothing."""

    def recency(label: Label) -> tuple[date, datetime, str]:
        # By day: within one import, the labels' times show only the order of their ids.
        started_at = texts[label.conversation_id].started_at
        return label.rated_at.date(), started_at or _NO_TIME, label.conversation_id

    cases: dict[tuple[str, str], list[Label]] = defaultdict(list)
    for label in sorted(labels, key=recency, reverse=True):
        cases[label.metric, label.conversation_id].append(label)
    undisputed = (case[0] for case in cases.values() if len({x.value for x in case}) == 1)
    return tuple(
        Exemplar(x.conversation_id, x.metric, x.value, x.note, texts[x.conversation_id].messages)
        for x in spread(undisputed, per_metric)
    )
