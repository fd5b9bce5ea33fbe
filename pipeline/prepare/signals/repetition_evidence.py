"""The evidence that a turn repeats an earlier request.

Likeness alone does not tell: a follow-up shares most of its words with the last question, and a
rephrasing may share none. So a turn is also weighed by how the user puts it, by what the reply
before it did, and by how the chat goes on.
"""

from collections.abc import Container, Sequence

from pipeline.prepare.signals.answers import (
    asks,
    awaits_the_user,
    is_a_question,
    is_verbatim,
    lacks_the_answer,
    question_words,
    tells_a_story,
)
from pipeline.prepare.signals.scorecard import Evidence
from pipeline.prepare.signals.topic import share
from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import word_set

SHORT_CHAT = 4  # turns
PRESSING = word_set("says_so insists leans pushes_back")
_BRIEF = 8  # words of substance
_DISPLEASED = word_set("angry unhappy reproach giving_up leaving sarcasm")
_SIGNING_OFF = _DISPLEASED | {"content", "thanks"}


def evidence_of_repeating(
    turns: Sequence[Turn], number: int, earlier: int, echoes: Container[int]
) -> Evidence:
    return (
        _wording(turns[number].user)
        | _likeness(turns, number, earlier)
        | _reply_before(turns, number, earlier)
        | _what_follows(turns, number, earlier, echoes)
    )


def _wording(said: Passage) -> Evidence:
    cues = said.cues
    return {
        "says_so": "says_so" in cues,
        "insists": "insists" in cues,
        "leans": "leans" in cues,
        "took_several_messages": len(said.messages) > 1,
        "pushes_back": "pushes_back" in cues,
        "asks": asks(said),
        "signs_off": not asks(said) and not _SIGNING_OFF.isdisjoint(cues),
        "moves_on": "moves_on" in cues,
        "accepts": "accepts" in cues,
        "refines": "refines" in cues,
        "pleased": "praise" in cues or "delighted" in cues or "thanks" in cues,
        "corrects_and_asks": asks(said) and not cues.isdisjoint(("corrects", "contrasts")),
        "gives_an_order": "asks" in cues and not is_a_question(said),
        "lets_it_go": "lets_it_go" in cues,
        "chats": "chats" in cues,
        "about_other_people": "about_other_people" in cues,
        "own_mistake": "own_mistake" in cues,
    }


def _likeness(turns: Sequence[Turn], number: int, earlier: int) -> Evidence:
    said, first = turns[number].user, turns[earlier].user
    now, before = said.topic, first.topic
    answered = turns[number - 1].reply.topic
    shared, new = now & before, now - before
    # A small change makes a new request, unless the old one was not understood or is pressed.
    is_calm = PRESSING.isdisjoint(said.cues) and "lost" not in turns[number - 1].reply.cues
    asked = question_words(first)
    values, old_values = said.values, first.values
    # In long messages words recur by chance.
    brevity = _BRIEF / max(_BRIEF, len(now), len(before) / 2)
    return {
        "shares_a_word": bool(shared) * brevity,
        "says_little_new": share(now, before),
        "says_it_all_again": share(before, now),
        "same_words": is_verbatim(said, first),
        "repeats_what_was_ignored": min(2, len(shared - answered)) / 2 * brevity,
        "takes_up_the_reply": bool(new & answered),
        "gives_a_new_value": not values <= old_values,
        "swaps_a_value": bool(_kinds(values - old_values) & _kinds(old_values - values)),
        "swaps_a_word": is_calm and bool(shared) and len(new) == len(before - now) == 1,
        "asks_something_else": is_calm and bool(new and asked and question_words(said) - asked),
        "is_long": 1 - brevity,
        "nothing_was_asked": tells_a_story(first),
    }


def _reply_before(turns: Sequence[Turn], number: int, earlier: int) -> Evidence:
    first, previous = turns[earlier].user, turns[number - 1]
    reply = previous.reply
    is_invited = awaits_the_user(reply, first)
    return {
        "reply_covered_it": share(first.topic, reply.topic),
        "reply_lacked_the_answer": not is_invited and lacks_the_answer(first, previous),
        "reply_was_lost": "lost" in reply.cues,
        "reply_deflected": _is_evasive(reply),
        "reply_said_yes_or_no": "affirms" in reply.cues,
        "reply_gave_steps": "instructs" in reply.cues and "wants_steps" in first.cues,
        "reply_invited_it": is_invited,
        "reply_was_closing": "small_talk" in reply.cues,
        "reply_was_long": min(1, max(0, len(reply.words) - 25) / 50),
        "reply_took_several_messages": len(reply.messages) > 1,
        "tool_was_used": previous.used_tool,
    }


def _what_follows(
    turns: Sequence[Turn], number: int, earlier: int, echoes: Container[int]
) -> Evidence:
    after = turns[number].reply
    first = turns[earlier].user
    was_unanswered = lacks_the_answer(first, turns[number - 1])
    next_turns = turns[number + 1 : number + 3]
    return {
        "next_reply_apologises": not after.cues.isdisjoint(("sorry", "admits", "concedes")),
        "next_reply_has_the_answer": was_unanswered and not lacks_the_answer(first, turns[number]),
        "next_reply_deflects": _is_evasive(after),
        "next_reply_is_the_same": number in echoes or number - 1 in echoes,
        "displeased_next": any(not _DISPLEASED.isdisjoint(turn.user.cues) for turn in next_turns),
        # A long chat has more chances to look repetitive by accident.
        "chat_is_long": min(1, max(0, len(turns) - SHORT_CHAT) / 3),
        "chat_goes_on_and_on": min(1, max(0, len(turns) - number - 2) / 3),
    }


def _kinds(values: set[str]) -> set[str]:
    """The name in each placeholder, and an empty one for figures."""
    return {value.rpartition("_")[0] for value in values}


def _is_evasive(reply: Passage) -> bool:
    """In a long reply, "usually" or "see the guide" comes on top of an answer."""
    return len(reply.words) < 50 and not reply.cues.isdisjoint(("deflects", "hedges", "suggests"))
