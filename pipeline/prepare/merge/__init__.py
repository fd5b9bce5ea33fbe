"""Merges the messages of a fragment into those already stored, by their keyed hashes and times."""

import heapq
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from pipeline.prepare.merge.history import add_history
from pipeline.prepare.merge.turns import Said, Turn, folded, is_same_turn, turns_of

__all__ = ["Said", "merge_messages"]

_NEIGHBOURS_TRIED = 2  # on either side of a turn's time


class _Placed(NamedTuple):
    at: float  # its own time, or else a neighbour's in its turn
    said: Said
    history: list[Turn]
    resent: list[Turn]
    is_stored: bool


def merge_messages(stored: Sequence[Said], arrived: Sequence[Said]) -> list[Said]:
    """Either may start earlier, overlap the other, or fill a gap in it."""
    (old_system, stored), (new_system, arrived) = _split_system(stored), _split_system(arrived)
    old, new = _timed_turns(stored), _timed_turns(arrived)
    if not old or not new:
        return [*(old_system or new_system), *_merge_by_overlap(stored, arrived)]
    if _is_corrected(stored, arrived):
        return [*(new_system or old_system), *arrived]
    # In a tie the stored part came first, unless it lacks its question.
    began_first = (new[0].times[0], not new[0].question) < (old[0].times[0], not old[0].question)
    system = new_system or old_system if began_first else old_system or new_system
    return [*system, *_merge_by_time(old, new, began_first)]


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


def _is_corrected(stored: Sequence[Said], arrived: Sequence[Said]) -> bool:
    """The same speakers at the same times, and most of the same words."""
    old, new = ([(s.message["role"], s.message.get("at")) for s in x] for x in (stored, arrived))
    if old != new[: len(old)] or not all(at for _, at in old):
        return False
    edits = sum(a.digest != b.digest for a, b in zip(stored, arrived, strict=False))
    return 0 < edits < len(stored) / 2


def _timed_turns(messages: Sequence[Said]) -> list[Turn]:
    timed: list[Turn] = []
    history: list[Turn] = []
    for turn in turns_of(messages):
        if turn.times:
            turn.history, history = history, []
            timed.append(turn)
        else:
            history.append(turn)
    if timed:
        timed[-1].said += [said for turn in history for said in turn.said]
    return timed


def _merge_by_time(stored: list[Turn], arrived: list[Turn], began_first: bool) -> Iterator[Said]:
    arrived = _fold_into(stored, arrived)
    old = list(_placed(stored, is_stored=True))
    copies = Counter((one.at, one.said.digest) for one in old)
    new = []
    for one in _placed(arrived, is_stored=False):
        copies[one.at, one.said.digest] -= 1
        if copies[one.at, one.said.digest] < 0:
            new.append(one)
    turns: list[Turn] = []
    sides_so_far = set[bool]()
    for one in heapq.merge(*((new, old) if began_first else (old, new)), key=attrgetter("at")):
        # Each side has already fitted its history to its own turns.
        if sides_so_far - {one.is_stored}:
            add_history(turns, one.history)
        else:
            turns += one.history
        add_history(turns, one.resent)
        sides_so_far.add(one.is_stored)
        if turns and turns[-1].is_continued_by(one.said):
            turns[-1].said.append(one.said)
        else:
            turns.append(Turn([one.said]))
    return (said for turn in turns for said in turn.said)


def _fold_into(stored: list[Turn], arrived: list[Turn]) -> list[Turn]:
    """Add to each stored turn what its other record has. Return the turns that had none."""
    starts = [turn.times[0] for turn in stored]
    others, taken = [], set[int]()
    for turn in arrived:
        start = turn.times[0]
        place = bisect_left(starts, start)
        near = range(max(place - _NEIGHBOURS_TRIED, 0), min(place + _NEIGHBOURS_TRIED, len(starts)))
        nearest = sorted(set(near) - taken, key=lambda i: abs(starts[i] - start))
        match = next((i for i in nearest if is_same_turn(stored[i], turn)), None)
        if match is None:
            others.append(turn)
        else:
            taken.add(match)
            stored[match].said, stored[match].resent = folded(stored[match], turn), turn.history
    return others


def _placed(turns: list[Turn], *, is_stored: bool) -> Iterator[_Placed]:
    for turn in turns:
        at, history, resent = turn.times[0], turn.history, turn.resent
        for said in turn.said:
            at = said.message["at"].timestamp() if "at" in said.message else at
            yield _Placed(at, said, history, resent, is_stored)
            history = resent = []
