"""A transcript as turns, and when two records of a turn are the same one."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.model.conversation import Message

# A parent span starts a little before its model calls, and ends a little after them.
START_SLACK_SECONDS, END_SLACK_SECONDS = 1, 3
# How long a turn is taken to last if its end is not recorded.
LONGEST_TURN_SECONDS = 60


class Said(NamedTuple):
    digest: bytes
    message: Message


@dataclass(slots=True)
class Turn:
    """A question and what followed it. Either may be missing."""

    said: list[Said]
    # Turns with no time that came just before this one: the history that its call was sent.
    history: list["Turn"] = field(default_factory=list)
    resent: list["Turn"] = field(default_factory=list)  # the history of another record of it

    @property
    def question(self) -> bytes | None:
        return self.said[0].digest if self.said[0].message["role"] == "user" else None

    @property
    def answer(self) -> bytes | None:
        last = self.said[-1]
        is_answer = last.message["role"] == "assistant" and "tool_calls" not in last.message
        return last.digest if is_answer else None

    @property
    def calls(self) -> set[str | bytes]:
        listed = ((s.digest, s.message.get("tool_calls", ())) for s in self.said)
        return {call.get("id", digest) for digest, calls in listed for call in calls}

    @property
    def times(self) -> list[float]:
        return [said.message["at"].timestamp() for said in self.said if "at" in said.message]

    @property
    def moments(self) -> set[tuple[bytes, object]]:
        return {(said.digest, said.message["at"]) for said in self.said if "at" in said.message}

    @property
    def is_timed_throughout(self) -> bool:
        return all("at" in said.message for said in self.said)

    def is_continued_by(self, said: Said) -> bool:
        role = said.message["role"]
        # A tool's result after an answer belongs to a turn whose beginning has not arrived.
        return role != "user" and not (role == "tool" and self.answer)


def turns_of(messages: Iterable[Said]) -> list[Turn]:
    turns: list[Turn] = []
    for said in messages:
        if turns and turns[-1].is_continued_by(said):
            turns[-1].said.append(said)
        else:
            turns.append(Turn([said]))
    return turns


def is_same_turn(one: Turn, other: Turn) -> bool:
    """Both have times. The same words at another time are another turn, and must be kept."""
    if one.question and other.question and one.question != other.question:
        return False
    if _encloses(one, other) or _encloses(other, one):
        return True
    apart = abs(one.times[0] - other.times[0])
    if shared := one.calls & other.calls:
        is_near = apart < LONGEST_TURN_SECONDS or any(isinstance(call, str) for call in shared)
        if is_near and not (one.is_timed_throughout and other.is_timed_throughout):
            return True
    if one.moments & other.moments:
        # Where every message has a time, each finds its own place.
        return not (one.is_timed_throughout and other.is_timed_throughout)
    is_answered = len(one.said) > 1 or len(other.said) > 1
    return bool(one.question and other.question) and is_answered and apart < START_SLACK_SECONDS


def folded(stored: Turn, arrived: Turn) -> list[Said]:
    """The messages of both, each once."""
    fuller, other = sorted((stored, arrived), key=lambda turn: -len(turn.said))
    said, places = list(fuller.said), defaultdict[bytes, deque[int]](deque)
    for place, one in enumerate(said):
        places[one.digest].append(place)
    extra = []
    for one in other.said:
        if places[one.digest]:
            place = places[one.digest].popleft()
            said[place] = _as_one(said[place], one)
        else:
            extra.append(one)
    if other.question and not fuller.question:
        said.insert(0, extra.pop(0))
    if not fuller.answer:
        return said + extra
    if other.answer and extra and extra[-1].digest == other.answer:
        # Of two wordings, one with no time is from a parent span or from resent history.
        answers = [one for one in (said[-1], extra[-1]) if "at" in one.message] or said[-1:]
        return said[:-1] + extra[:-1] + answers
    return said[:-1] + extra + said[-1:]


def _encloses(outer: Turn, inner: Turn) -> bool:
    """Whether `outer` is a parent span's question and answer, and `inner` from its model calls."""
    if not (outer.question and outer.answer) or inner.times[0] < outer.times[0]:
        return False
    if not any("at" in said.message for said in inner.said if said.message["role"] == "assistant"):
        return False
    if inner.question and outer.calls and outer.calls.isdisjoint(inner.calls):
        return False
    if inner.answer != outer.answer and (inner.answer or not inner.calls):
        return False
    if ended_at := outer.said[-1].message.get("at"):
        is_ended = inner.answer and "at" in inner.said[-1].message
        left = ended_at.timestamp() - inner.times[-1]
        return 0 <= left <= (END_SLACK_SECONDS if is_ended else math.inf)
    if not inner.answer and inner.history and inner.history[-1].answer == outer.answer:
        return False  # the call was sent that answer, and so came after it
    return inner.times[0] - outer.times[0] <= LONGEST_TURN_SECONDS


def _as_one(one: Said, other: Said) -> Said:
    first, second = one.message, other.message
    message = second | first
    if "tool_calls" in second and "id" in second["tool_calls"][0]:
        message["tool_calls"] = second["tool_calls"]
    if "at" in first and "at" in second:
        # The model call's own times, which lie within its parent's.
        message["at"] = (min if first["role"] == "assistant" else max)(first["at"], second["at"])
    return Said(one.digest, message)
