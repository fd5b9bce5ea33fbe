"""Merges the messages of a fragment into those already stored, by their keyed hashes."""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.model.conversation import Message

# A parent span and its model call time the same message a little differently.
CLOCK_SLACK_SECONDS = 2
# Bounds the work where one message is repeated thousands of times.
MOST_CANDIDATES = 50


class Said(NamedTuple):
    digest: bytes
    message: Message


@dataclass(frozen=True)
class _Timed:
    """A message, with the times of its neighbours: it was said somewhere between those."""

    said: Said
    at: float | None
    after: float
    before: float

    @property
    def latest(self) -> float:
        return self.before if self.at is None else self.at

    def could_be(self, other: "_Timed") -> bool:
        """The same words at another point in time are another turn, and must be kept."""
        if self.at is None and other.at is None:
            return True
        return any(
            a.at is not None and (a.at == b.at or b.after < a.at < b.before)
            for a, b in ((self, other), (other, self))
        )


def merge_messages(stored: Sequence[Said], arrived: Sequence[Said]) -> list[Said]:
    """Either may start earlier, overlap the other, or fill a gap in it."""
    (old_system, stored), (new_system, arrived) = _split_system(stored), _split_system(arrived)
    system = old_system or new_system
    if not any("at" in s.message for s in stored) or not any("at" in s.message for s in arrived):
        return [*system, *_merge_by_overlap(stored, arrived)]
    return [*system, *_merge_by_time(_with_times(stored), _with_times(arrived))]


def _split_system(messages: Sequence[Said]) -> tuple[Sequence[Said], Sequence[Said]]:
    roles = (said.message["role"] for said in messages)
    count = next((i for i, role in enumerate(roles) if role != "system"), len(messages))
    return messages[:count], messages[count:]


def _merge_by_overlap(stored: Sequence[Said], arrived: Sequence[Said]) -> Sequence[Said]:
    old, new = ([said.digest for said in side] for side in (stored, arrived))
    if b"".join(new) in b"".join(old):
        return stored
    if b"".join(old) in b"".join(new) or (old[0] == new[0] and len(new) >= len(old)):
        return arrived  # the whole conversation again, longer or corrected
    sizes = range(min(len(old), len(new)), 0, -1)
    if overlap := next((n for n in sizes if old[-n] == new[0] and old[-n:] == new[:n]), 0):
        return [*stored, *arrived[overlap:]]
    return [*stored, *arrived]


def _merge_by_time(stored: list[_Timed], arrived: list[_Timed]) -> Iterator[Said]:
    i = j = 0
    for next_i, next_j in _matches(stored, arrived):
        yield from _interleave(stored[i:next_i], arrived[j:next_j])
        old, new = stored[next_i].said.message, arrived[next_j].said.message
        message = old | new
        if "at" in old and "at" in new:
            message["at"] = min(old["at"], new["at"])
        yield Said(arrived[next_j].said.digest, message)
        i, j = next_i + 1, next_j + 1
    yield from _interleave(stored[i:], arrived[j:])


def _interleave(stored: list[_Timed], arrived: list[_Timed]) -> Iterator[Said]:
    # Other words in place of these, by the same speakers at the same times, are edits.
    def slots(side: list[_Timed]) -> list[tuple[str, float | None]]:
        return [(timed.said.message["role"], timed.at) for timed in side]

    is_edit = slots(stored) == slots(arrived[: len(stored)]) and all(t.at for t in stored)
    merged = heapq.merge([] if is_edit else stored, arrived, key=lambda timed: timed.latest)
    return (timed.said for timed in merged)


def _with_times(messages: Sequence[Said]) -> list[_Timed]:
    times = [s.message["at"].timestamp() if "at" in s.message else None for s in messages]
    known = sorted({at for at in times if at is not None})
    timed, previous = [], -math.inf
    for said, at in zip(messages, times, strict=True):
        if at is None:
            following = bisect_right(known, previous)
            after, before = previous, known[following] if following < len(known) else math.inf
        else:
            place = bisect_left(known, previous := at)
            after = known[place - 1] if place else at - CLOCK_SLACK_SECONDS
            before = known[place + 1] if place + 1 < len(known) else at + CLOCK_SLACK_SECONDS
        timed.append(_Timed(said, at, after, before))
    return timed


def _matches(stored: list[_Timed], arrived: list[_Timed]) -> list[tuple[int, int]]:
    """The positions of the longest run of messages, in order, that both have."""
    places = defaultdict(list)
    for i, timed in enumerate(stored):
        places[timed.said.digest].append(i)
    ends: list[int] = []  # ends[k]: the lowest stored position at which a run of k + 1 can end
    runs: list[_Link] = []
    for j, timed in enumerate(arrived):
        same = places[timed.said.digest]
        near = bisect_left(same, timed.latest, key=lambda i: stored[i].latest)
        for i in reversed(same[max(near - MOST_CANDIDATES, 0) : near + MOST_CANDIDATES]):
            k = bisect_left(ends, i)
            if ends[k : k + 1] != [i] and timed.could_be(stored[i]):
                ends[k : k + 1] = [i]
                runs[k : k + 1] = [_Link(i, j, runs[k - 1] if k else None)]
    pairs, link = [], runs[-1] if runs else None
    while link:
        pairs.append((link.stored, link.arrived))
        link = link.previous
    return pairs[::-1]


@dataclass(frozen=True, slots=True)
class _Link:
    stored: int
    arrived: int
    previous: "_Link | None"
