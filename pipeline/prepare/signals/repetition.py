"""Whether the user had to ask for the same thing again."""

from collections.abc import Container, Iterator, Sequence

from pipeline.prepare.signals.answers import (
    asks,
    awaits_the_user,
    invites_an_answer,
    is_verbatim,
    tells_a_story,
)
from pipeline.prepare.signals.repetition_evidence import PRESSING, SHORT_CHAT, evidence_of_repeating
from pipeline.prepare.signals.scorecard import Evidence, Scorecard
from pipeline.prepare.signals.topic import share
from pipeline.prepare.signals.turns import Passage, Turn

_TURNS_BACK = 4
_TURNS_BACK_IF_SAID = 12
_REQUESTS_BACK = 2
_SCORECARD = Scorecard("repeated_request")


def repeated_request(turns: Sequence[Turn], echoes: Container[int]) -> int | None:
    """The first message that asks again."""
    for number, earlier, evidence in candidates(turns, echoes):
        if _SCORECARD.score(evidence) > 0:
            return _closest_message(turns[number].user, turns[earlier].user)
    return None


def candidates(
    turns: Sequence[Turn], echoes: Container[int]
) -> Iterator[tuple[int, int, Evidence]]:
    """Each turn that may repeat an earlier one, that earlier turn, and the evidence."""
    requests: list[int] = []
    is_long = len(turns) > SHORT_CHAT
    for number, turn in enumerate(turns):
        said = turn.user
        topic, is_asking = said.topic, asks(said)
        # Most turns of a long chat answer a question, and neither ask nor press for anything.
        is_idle = not is_asking and PRESSING.isdisjoint(said.cues)
        for earlier in requests[-_REQUESTS_BACK:]:
            if is_idle and (not topic or (is_long and topic != turns[earlier].user.topic)):
                continue
            if _may_repeat(turns, number, earlier, echoes):
                yield number, earlier, evidence_of_repeating(turns, number, earlier, echoes)
        if topic and (is_asking or not requests):
            requests.append(number)


def _may_repeat(turns: Sequence[Turn], number: int, earlier: int, echoes: Container[int]) -> bool:
    """Rules out what fills ordinary chats: answers, progress reports and small talk."""
    said, first = turns[number].user, turns[earlier].user
    cues, distance = said.cues, number - earlier
    if "says_so" in cues:
        return distance <= _TURNS_BACK_IF_SAID
    if distance > _TURNS_BACK or ("reports_back" in cues and "insists" not in cues):
        return False
    is_alike = not said.topic.isdisjoint(first.topic)
    if is_alike and is_verbatim(said, first):
        confirms = "yes" in said.words and invites_an_answer(turns[number - 1].reply)
        return not confirms and cues.isdisjoint(("accepts", "moves_on", "refines"))

    presses = not PRESSING.isdisjoint(cues)
    if len(turns) > SHORT_CHAT:
        # In a long chat one word in common is mere continuity, and none is no evidence at all.
        is_related = is_alike and (presses or share(said.topic, first.topic) >= 0.5) and asks(said)
    else:
        reach = 2 if presses or asks(said) else 1
        is_related = is_alike or (distance <= reach and (presses or asks(said) or bool(said.topic)))
    if not is_related or (tells_a_story(first) and not asks(said)):
        return False
    if not awaits_the_user(turns[number - 1].reply, first):
        return True
    if not turns[number - 1].reply.messages:
        return False
    is_stuck = number in echoes or number - 1 in echoes
    objects = not cues.isdisjoint(("pushes_back", "corrects"))
    return is_alike and asks(first) and (is_stuck or objects)


def _closest_message(said: Passage, first: Passage) -> int:
    return said.message_with_most(lambda m: ("says_so" in m.cues) + share(first.topic, m.topic))
