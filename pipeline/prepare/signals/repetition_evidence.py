"""The evidence that a turn repeats an earlier request.

Likeness alone does not tell: a follow-up shares most of its words with the last question, and a
rephrasing may share none. So a turn is also weighed by how the user puts it, by what the reply
before it did, and by how the chat goes on.
"""

from collections.abc import Container, Sequence

from pipeline.prepare.signals.answers import (
    answers_in_full,
    asks,
    awaits_the_user,
    invites_an_answer,
    is_a_question,
    is_direct,
    is_verbatim,
    lacks_the_answer,
    passes_over,
    question_words,
    tells_a_story,
)
from pipeline.prepare.signals.feelings import WARM
from pipeline.prepare.signals.scorecard import Evidence
from pipeline.prepare.signals.topic import share
from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import word_set

SHORT_CHAT = 4  # turns
PRESSING = word_set("says_so insists leans pushes_back")
_BRIEF = 8  # words of substance
_DISPLEASED = word_set("angry unhappy reproach giving_up leaving sarcasm")
_KINDS_OF_ANSWER = word_set("wants_a_time wants_a_figure wants_a_reason wants_steps wants_it_done")
_NEWS = word_set("refuses bad_news tells_what_happened affirms")
_SETTLING = word_set("accepts lets_it_go praise delighted thanks about_other_people")
_SIGNING_OFF = _DISPLEASED | {"content", "thanks"}


def evidence_of_repeating(
    turns: Sequence[Turn], number: int, earlier: int, echoes: Container[int]
) -> Evidence:
    return (
        _wording(turns[number].user)
        | _likeness(turns, number, earlier)
        | _passing_over(turns, number, earlier)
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
        "is_displeased": not _DISPLEASED.isdisjoint(cues),
        "corrects_and_asks": asks(said) and not cues.isdisjoint(("corrects", "contrasts")),
        "gives_an_order": "asks" in cues and not is_a_question(said),
        "chats": "chats" in cues,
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
    wants_yes_or_no = "wants_yes_or_no" in said.cues - first.cues and "asks" not in said.cues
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
        "turns_to_yes_or_no": wants_yes_or_no and not shared,
        "is_long": 1 - brevity,
        "nothing_was_asked": tells_a_story(first),
    }


def _passing_over(turns: Sequence[Turn], number: int, earlier: int) -> Evidence:
    """After a reply that missed the point, almost any request is the old one in new words."""
    first, said, reply = turns[earlier].user, turns[number].user, turns[number - 1].reply
    was_passed_over = passes_over(first, turns[earlier].reply)
    is_general = was_passed_over and "general" in reply.cues
    if number - earlier > 1 and "says_so" not in said.cues:
        was_passed_over = was_passed_over and passes_over(first, reply)
    if tells_a_story(first) or not was_passed_over:
        return {
            "reply_was_general": is_general,
            "moves_on_after_an_answer": "moves_on" in said.cues,
            "settles_for_the_answer": not _SETTLING.isdisjoint(said.cues),
        }
    return {
        "was_passed_over": True,
        "reply_was_general": is_general,
        "reply_lacked_the_answer": lacks_the_answer(first, reply),
        "asks_after_being_passed_over": asks(said),
        "asks_the_same_kind": bool(_KINDS_OF_ANSWER & first.cues & said.cues),
        "is_calm_after_being_passed_over": _DISPLEASED.isdisjoint(said.cues),
        "passed_over_then_answered": is_direct(turns[number].reply),
    }


def _reply_before(turns: Sequence[Turn], number: int, earlier: int) -> Evidence:
    first, said, previous = turns[earlier].user, turns[number].user, turns[number - 1]
    reply = previous.reply
    is_invited = awaits_the_user(reply, first)
    # A fault is no answer, however much it sounds like one.
    is_news = "fails" not in reply.cues
    is_an_answer = is_news and (is_direct(reply) or answers_in_full(first, reply))
    asks_on = is_a_question(said) and PRESSING.isdisjoint(said.cues)
    return {
        "asks_on_after_an_answer": asks_on and is_an_answer and not is_invited,
        "reply_told_what_happened": is_news and "tells_what_happened" in reply.cues,
        "reply_was_bad_news": _is_bad_news(reply),
        "reply_refused": is_news and "refuses" in reply.cues,
        "reply_covered_it": share(first.topic, reply.topic),
        "reply_was_lost": "lost" in reply.cues,
        "reply_said_yes_or_no": "affirms" in reply.cues,
        "reply_gave_steps": "instructs" in reply.cues and "wants_steps" in first.cues,
        "reply_invited_it": is_invited,
        "reply_was_closing": "small_talk" in reply.cues,
        "reply_was_long": min(1, max(0, len(reply.words) - 25) / 50),
        "reply_took_several_messages": len(reply.messages) > 1,
        "tool_was_used": is_news and previous.used_tool,
    }


def _what_follows(
    turns: Sequence[Turn], number: int, earlier: int, echoes: Container[int]
) -> Evidence:
    first, said = turns[earlier].user, turns[number].user
    before, after = turns[number - 1].reply, turns[number].reply
    is_answered_at_last = lacks_the_answer(first, before) and not lacks_the_answer(first, after)
    next_turns = turns[number + 1 : number + 3]
    displeased = [not _DISPLEASED.isdisjoint(turn.user.cues) for turn in next_turns]
    turns_sour = any(displeased[:1]) and _DISPLEASED.isdisjoint(said.cues)
    ends_coldly = any(not t.reply.messages and WARM.isdisjoint(t.user.cues) for t in next_turns[:1])
    return {
        "next_reply_has_the_answer": is_answered_at_last,
        "next_reply_deflects": _is_evasive(after),
        "next_reply_is_the_same": number in echoes or number - 1 in echoes,
        "next_reply_is_bad_news": _is_bad_news(after),
        "next_reply_takes_up_the_request": bool(
            after.topic & first.topic - said.topic - before.topic
        ),
        "is_left_unanswered": not after.messages,
        "is_not_thanked_next": ends_coldly and not invites_an_answer(after),
        "is_let_down_next": turns_sour and after.cues.isdisjoint(_NEWS),
        "displeased_next": any(displeased),
        # A long chat has more chances to look repetitive by accident.
        "chat_is_long": min(1, max(0, len(turns) - SHORT_CHAT) / 3),
        "chat_goes_on_and_on": min(1, max(0, len(turns) - number - 2) / 3),
    }


def _is_bad_news(reply: Passage) -> bool:
    return "fails" not in reply.cues and not reply.cues.isdisjoint(("refuses", "bad_news"))


def _kinds(values: set[str]) -> set[str]:
    """The name in each placeholder, and an empty one for figures."""
    return {value.rpartition("_")[0] for value in values}


def _is_evasive(reply: Passage) -> bool:
    """In a long reply, "usually" or "see the guide" comes on top of an answer."""
    return len(reply.words) < 50 and not reply.cues.isdisjoint(("deflects", "hedges", "suggests"))
