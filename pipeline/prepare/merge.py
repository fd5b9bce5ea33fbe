"""Merges the messages of a fragment into those already stored, by their keyed hashes and times."""

import heapq
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple

from pipeline.model.conversation import Message

# How long after a trace with no end time began, a model call may still be a part of it.
LONGEST_TURN_SECONDS = 60
# Bounds the work where one message is repeated thousands of times.
MOST_CANDIDATES = 50


class Said(NamedTuple):
    digest: bytes
    message: Message


@dataclass(frozen=True, slots=True)
class _Turn:
    """A question and what followed it."""

    number: int
    start: float
    end: float
    has_end: bool  # or else `end` is only a bound
    answer: bytes | None
    awaits_tool: bool

    def encloses(self, inner: "_Turn") -> bool:
        """A parent span and its model calls time the same messages a little differently."""
        is_part = self.answer is not None and (inner.awaits_tool or inner.answer == self.answer)
        ends_within = inner.end <= self.end if self.has_end and inner.has_end else True
        is_timed = self.has_end or inner.has_end
        return is_part and is_timed and ends_within and self.start <= inner.start < self.end


@dataclass(frozen=True, slots=True)
class _Timed:
    """Resent history has no time of its own, and was said between `earliest` and `latest`."""

    said: Said
    earliest: float
    latest: float
    has_time: bool
    turn: _Turn


def merge_messages(stored: Sequence[Said], arrived: Sequence[Said]) -> list[Said]:
    """Either may start earlier, overlap the other, or fill a gap in it."""
    (old_system, stored), (new_system, arrived) = _split_system(stored), _split_system(arrived)
    if not any("at" in s.message for s in stored) or not any("at" in s.message for s in arrived):
        return [*(old_system or new_system), *_merge_by_overlap(stored, arrived)]
    old, new = _with_times(stored), _with_times(arrived)
    system = new_system or old_system if new[0].latest < old[0].latest else old_system or new_system
    return [*system, *_merge_by_time(old, new)]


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
    for size in range(min(len(old), len(new)), 0, -1):
        if old[-size] == new[0] and old[-size:] == new[:size]:
            return [*stored, *arrived[size:]]
        if size > 1 and new[-size] == old[0] and new[-size:] == old[:size]:
            return [*arrived, *stored[size:]]
    return [*stored, *arrived]


def _merge_by_time(stored: list[_Timed], arrived: list[_Timed]) -> Iterator[Said]:
    # Matches by time are sure, so they come first. History can then match only between them.
    stretches = [
        stretch
        for *sides, sure in _stretches(stored, arrived, _is_same_moment)
        for *gap, match in _stretches(sides[0], sides[1], _could_be_resent)
        for stretch in [(gap[0], gap[1], match or sure)]
    ]
    # In a tie the stored part came first, unless it lacks its question.
    lacks_question = stored[0].said.message["role"] != "user"
    for old, new, match in stretches:
        if len(stretches) > 1 and _is_edit(old, new):
            old = []
        sides = (new, old) if lacks_question and old[:1] == stored[:1] else (old, new)
        yield from (timed.said for timed in heapq.merge(*sides, key=lambda timed: timed.latest))
        if match:
            yield match


def _is_same_moment(one: _Timed, other: _Timed) -> bool:
    """The same words at another point in time are another turn, and must be kept."""
    if not (one.has_time and other.has_time):
        return False
    return (
        one.latest == other.latest or one.turn.encloses(other.turn) or other.turn.encloses(one.turn)
    )


def _could_be_resent(one: _Timed, other: _Timed) -> bool:
    if one.has_time and other.has_time:
        return False
    answers = {one.turn.answer, other.turn.answer} - {None}
    is_another_turn = len(answers) == 2 and one.turn.number != other.turn.number
    if is_another_turn and one.said.message["role"] == "user":
        return False
    # A parent span's reply is timed a little after the call that gave it.
    return all(
        a.earliest <= b.latest or a.turn.encloses(b.turn) for a, b in ((one, other), (other, one))
    )


def _is_edit(stored: list[_Timed], arrived: list[_Timed]) -> bool:
    """Other words in place of these, by the same speakers at the same times."""

    def slots(side: list[_Timed]) -> list[tuple[str, object]]:
        return [(timed.said.message["role"], timed.said.message.get("at")) for timed in side]

    return slots(stored) == slots(arrived[: len(stored)]) and all(at for _, at in slots(stored))


def _as_one(stored: Said, arrived: Said) -> Said:
    old, new = stored.message, arrived.message
    message = old | new
    if "tool_calls" in old and "id" in old["tool_calls"][0]:
        message["tool_calls"] = old["tool_calls"]
    if "at" in old and "at" in new:
        # The model call's own times, which lie within its parent's.
        message["at"] = (min if old["role"] == "assistant" else max)(old["at"], new["at"])
    return Said(arrived.digest, message)


def _stretches(
    stored: list[_Timed], arrived: list[_Timed], is_match: Callable[[_Timed, _Timed], bool]
) -> Iterator[tuple[list[_Timed], list[_Timed], Said | None]]:
    """What each side has before the next message that both have, and that message."""
    i = j = 0
    for next_i, next_j in _matches(stored, arrived, is_match):
        yield (
            stored[i:next_i],
            arrived[j:next_j],
            _as_one(stored[next_i].said, arrived[next_j].said),
        )
        i, j = next_i + 1, next_j + 1
    yield stored[i:], arrived[j:], None


@dataclass(frozen=True, slots=True)
class _Link:
    stored: int
    arrived: int
    previous: "_Link | None"


def _matches(
    stored: list[_Timed], arrived: list[_Timed], is_match: Callable[[_Timed, _Timed], bool]
) -> list[tuple[int, int]]:
    """The positions of the longest run of messages, in order, that both have."""
    places = defaultdict(list)
    for i, timed in enumerate(stored):
        places[timed.said.digest].append(i)
    ends: list[int] = []  # ends[k]: the lowest stored position at which a run of k + 1 can end
    runs: list[_Link] = []
    for j, timed in enumerate(arrived):
        same = places[timed.said.digest]
        near = bisect_left(same, timed.latest, key=lambda i: stored[i].latest)
        if not timed.has_time:
            near = min(near, bisect_left(same, ends[-1] if ends else 0))
        for i in reversed(same[max(near - MOST_CANDIDATES, 0) : near + MOST_CANDIDATES]):
            k = bisect_left(ends, i)
            if ends[k : k + 1] != [i] and is_match(timed, stored[i]):
                ends[k : k + 1] = [i]
                runs[k : k + 1] = [_Link(i, j, runs[k - 1] if k else None)]
    pairs, link = [], runs[-1] if runs else None
    while link:
        pairs.append((link.stored, link.arrived))
        link = link.previous
    return pairs[::-1]


def _with_times(messages: Sequence[Said]) -> list[_Timed]:
    times = _times(messages)
    earliest = list(accumulate((-math.inf if t is None else t for t in times), max))
    latest = list(accumulate((math.inf if t is None else t for t in reversed(times)), min))[::-1]
    numbers = accumulate(said.message["role"] == "user" for said in messages)
    timed = []
    for number, members in groupby(enumerate(numbers), itemgetter(1)):
        places = [place for place, _ in members]
        start, last = latest[places[0]], messages[places[-1]]
        following = latest[places[-1] + 1] if places[-1] + 1 < len(messages) else math.inf
        at, role = last.message.get("at"), last.message["role"]
        awaits_tool = role == "tool" or "tool_calls" in last.message
        answer = last.digest if role == "assistant" and not awaits_tool else None
        end = at.timestamp() if at else min(start + LONGEST_TURN_SECONDS, following)
        turn = _Turn(number, start, end, at is not None, answer, awaits_tool)
        for i in places:
            own = times[i]
            bounds = (earliest[i], latest[i]) if own is None else (own, own)
            timed.append(_Timed(messages[i], *bounds, own is not None, turn))
    return timed


def _times(messages: Sequence[Said]) -> list[float | None]:
    """Many logs time only the question. Its reply is taken to follow at once."""
    times = [s.message["at"].timestamp() if "at" in s.message else None for s in messages]
    last_timed = max(i for i, at in enumerate(times) if at is not None)
    for i in range(1, len(messages)):
        before, message = messages[i - 1].message, messages[i].message
        is_direct = "at" in before and before["role"] != "assistant"
        if times[i] is None and message["role"] == "assistant" and (is_direct or i > last_timed):
            times[i] = times[i - 1]
    return times
