"""Whether the user told the assistant that it had something wrong."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pipeline.prepare.signals.answers import invites_an_answer
from pipeline.prepare.signals.scorecard import Evidence, Scorecard
from pipeline.prepare.signals.topic import topic_of
from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import QUESTION

_DISAGREEING = frozenset(("corrects", "contradicts", "calls_wrong", "contrasts"))
_BACKING_DOWN = frozenset(("admits", "concedes"))
_OPENING_WORDS = 9
_SCORECARD = Scorecard("corrected_assistant")


def correction(turns: Sequence[Turn]) -> int | None:
    """The first message that corrects the assistant."""
    for said, evidence in candidates(turns):
        if _SCORECARD.score(evidence) > 0:
            return said.message_with_most(lambda message: len(_DISAGREEING & message.cues))
    return None


def candidates(turns: Sequence[Turn]) -> Iterator[tuple[Passage, Evidence]]:
    for previous, turn in pairwise(turns):
        said, before, after = turn.user, previous.reply, turn.reply
        if previous.answered_by_person or not _may_correct(turn, before):
            continue
        yield (
            said,
            {
                "corrects": "corrects" in said.cues,
                "contradicts": "contradicts" in said.cues,
                "calls_wrong": "calls_wrong" in said.cues,
                "denies_a_word_of_the_reply": _denies_a_word(said, before),
                "takes_up_the_reply": not said.topic.isdisjoint(before.topic),
                "took_several_messages": len(said.messages) > 1,
                "own_mistake": "own_mistake" in said.cues,
                "says_so": "says_so" in said.cues,
                "is_friendly": not said.cues.isdisjoint(("thanks", "praise", "content")),
                "is_a_question": QUESTION in said.words,
                "is_long": len(said.words) > 35,
                "reply_invited_it": invites_an_answer(before),
                "reply_did_it": "did_it" in before.cues,
                "reply_dodged": not before.cues.isdisjoint(("deflects", "hedges", "refuses")),
                "next_reply_admits": "admits" in after.cues,
                "next_reply_concedes": "concedes" in after.cues,
                "next_reply_apologises": "sorry" in after.cues,
            },
        )


def _may_correct(turn: Turn, before: Passage) -> bool:
    said, after = turn.user, turn.reply
    if not said.cues.isdisjoint(("corrects", "contrasts")):
        # A question that states nothing cannot be wrong: "the wrong size" is then its answer.
        return not _states_nothing(before) or after.has_any(_BACKING_DOWN, within=_OPENING_WORDS)
    is_one_exchange = len(said.messages) == len(after.messages) == 1
    if not said.topic or (not is_one_exchange and _DISAGREEING.isdisjoint(said.cues)):
        return False
    # A reply that backs down does so at once. Further on, it has caught a slip of its own.
    return after.has_any(_BACKING_DOWN, within=_OPENING_WORDS) and not _states_nothing(before)


def _states_nothing(reply: Passage) -> bool:
    is_asking = invites_an_answer(reply) or not reply.cues.isdisjoint(("small_talk", "holding"))
    return not reply.topic or (is_asking and not reply.values)


def _denies_a_word(said: Passage, reply: Passage) -> bool:
    """As in "Thursday, not Tuesday", after the assistant said Tuesday."""
    return any(
        not topic_of(said.words[hit.end : hit.end + 2]).isdisjoint(reply.topic)
        for hit in said.hits
        if hit.cue == "contrasts"
    )
