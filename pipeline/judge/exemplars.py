"""Which labelled conversations the judge is shown, and in what form."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Protocol, TypeVar

from pipeline.judge.budget import USUAL_BYTES_PER_TOKEN
from pipeline.judge.transcript import as_json, shorten, transcript_of
from pipeline.model.exemplar import Exemplar

EXEMPLAR_CHARS = 1_600
NOTE_CHARS = 400


class _Rated(Protocol):
    @property
    def metric(self) -> str: ...
    @property
    def value(self) -> str: ...


T = TypeVar("T")
Rated = TypeVar("Rated", bound=_Rated)


def spread(newest_first: Iterable[Rated], per_metric: int) -> list[Rated]:
    """Each metric in turn, and within it the newest of each value in turn.

    Any first part of the result is spread as evenly as the whole.
    """
    queues: dict[str, dict[str, list[Rated]]] = defaultdict(lambda: defaultdict(list))
    for one in newest_first:
        queues[one.metric][one.value].append(one)
    return _in_turn(_in_turn(queues[metric].values())[:per_metric] for metric in sorted(queues))


def within_tokens(exemplars: Iterable[Exemplar], limit: int) -> list[Exemplar]:
    """As many as fit, in order. A further rating of a conversation that is in costs little."""
    kept: list[Exemplar] = []
    shown: dict[str, list[Exemplar]] = defaultdict(list)
    for one in exemplars:
        its = shown[one.conversation_id]
        if (cost := tokens_of([*its, one]) - tokens_of(its)) <= limit:
            limit -= cost
            its.append(one)
            kept.append(one)
    return kept


def tokens_of(exemplars: Sequence[Exemplar]) -> int:
    return sum(len(text.encode()) // USUAL_BYTES_PER_TOKEN + 1 for text in as_examples(exemplars))


def as_examples(exemplars: Iterable[Exemplar]) -> list[str]:
    """Each conversation once, with all its ratings."""
    return [
        as_json(
            {
                "example": shorten(transcript_of(its[0].messages), EXEMPLAR_CHARS),
                "ratings": [
                    {"metric": one.metric, "verdict": one.value, "note": one.note[:NOTE_CHARS]}
                    for one in its
                ],
            }
        )
        for its in by_conversation(exemplars)
    ]


def by_conversation(exemplars: Iterable[Exemplar]) -> list[list[Exemplar]]:
    groups: dict[str, list[Exemplar]] = defaultdict(list)
    for one in exemplars:
        groups[one.conversation_id].append(one)
    return list(groups.values())


def _in_turn(queues: Iterable[Sequence[T]]) -> list[T]:
    return [one for one in chain.from_iterable(zip_longest(*queues)) if one is not None]
