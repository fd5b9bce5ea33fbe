"""The user's mood at the start and at the end, and how it moved."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from pipeline.model.measures import Mood, SentimentShift
from pipeline.prepare.signals.answers import asks, invites_an_answer
from pipeline.prepare.signals.feelings import (
    NEGATIONS,
    WARM,
    Feelings,
    displeasure,
    feelings_in,
    pleasure,
)
from pipeline.prepare.signals.scorecard import Evidence, Scorecard
from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import word_set

# A closing "ok" or an email address shows no mood, so the turns before it are read too.
_CLOSING_TURNS = 3
_GREETING_WORDS = 5  # with the marks
_GRIEVANCES = word_set("""
    angry unhappy leaving reproach giving_up sarcasm resigned weary distressed shouting
    exasperated""")
_AT_EASE = word_set("content thanks delighted")
_NO_ANSWER = word_set("lost deflects hedges suggests")
_SCORECARD = Scorecard("displeased_at_the_end")

Ending = dict[int, Feelings]  # by the number of the turn, last first


class Sentiment(NamedTuple):
    start: Mood
    end: Mood
    shift: SentimentShift = "none"
    shown_by: int | None = None  # the message that shows the shift


def sentiment(turns: Sequence[Turn], echoes: Container[int], repeated: bool) -> Sentiment:
    if not turns:
        return Sentiment("neutral", "neutral")
    opening, ending = opening_and_ending(turns)
    start = _opening_mood(opening)
    if not ending:
        return Sentiment(start, start)

    scores = [(_SCORECARD.score(e), n) for n, e in candidates(turns, ending, echoes, repeated)]
    score, number = max(scores, default=(0, 0))
    if score > 0:
        # Someone who arrived angry and stayed so has not been made worse.
        has_boiled_over = "angry" in ending[number] and displeasure(ending[number]) >= 3
        if "angry" in opening or (displeasure(opening) >= 1 and not has_boiled_over):
            return Sentiment(start, "negative")
        shown_by = turns[number].user.message_with_most(lambda m: -pleasure(feelings_in(m)))
        return Sentiment(start, "negative", "worse", shown_by)

    for number, felt in ending.items():
        warmth = pleasure(felt)
        # From someone who arrived upset, even mild warmth is a change.
        if start == "negative" and warmth > 0:
            shown_by = turns[number].user.message_with_most(lambda m: pleasure(feelings_in(m)))
            return Sentiment(start, "positive", "better", shown_by)
        if warmth >= 1:
            return Sentiment(start, "positive")
        if warmth < 0:
            break
    return Sentiment(start, "neutral")


def opening_and_ending(turns: Sequence[Turn]) -> tuple[Feelings, Ending]:
    # A greeting shows no mood, so the start is the first turn that says anything.
    said = turns[0].user
    first = int(len(turns) > 2 and len(said.words) <= _GREETING_WORDS and not said.topic)
    closing = range(max(first + 1, len(turns) - _CLOSING_TURNS), len(turns))
    ending = {number: feelings_in(turns[number].user) for number in reversed(closing)}
    return feelings_in(turns[first].user), ending


def candidates(
    turns: Sequence[Turn], ending: Ending, echoes: Container[int], repeated: bool
) -> Iterator[tuple[int, Evidence]]:
    """Each closing turn that may leave the user displeased, with the evidence."""
    later: set[str] = set()
    for number, felt in ending.items():
        is_last = number == len(turns) - 1
        is_aggrieved = not _GRIEVANCES.isdisjoint(felt)
        # Without a word of complaint it takes the circumstances, and no warmth after, to tell.
        is_bare = is_last and bool(turns[number].user.topic) and _AT_EASE.isdisjoint(felt)
        may_be_sarcasm = "praise" in felt and "!" not in turns[number].user.text
        if is_aggrieved or is_bare or (not later and ("sour" in felt or may_be_sarcasm)):
            evidence = _wording(turns[number].user, felt)
            evidence |= _circumstances(turns, number, felt, echoes, repeated)
            evidence["is_not_last"] = not is_last
            evidence["pleased_later"] = "delighted" in later or "praise" in later
            evidence["calm_later"] = "thanks" in later or "content" in later
            yield number, evidence
        if displeasure(felt) < 1 and "sarcasm" not in felt:
            later |= WARM.intersection(felt)


def _opening_mood(felt: Feelings) -> Mood:
    if displeasure(felt) >= 1 or "distressed" in felt or "weary" in felt:
        return "negative"
    return "positive" if pleasure(felt) >= 1 else "neutral"


def _wording(said: Passage, felt: Feelings) -> Evidence:
    cues = said.cues
    return dict.fromkeys(_GRIEVANCES.intersection(felt), 1.0) | {
        "sour": min(3, felt.count("sour")),
        "denial": not NEGATIONS.isdisjoint(said.words),
        "says_so": "says_so" in cues,
        "delighted": "delighted" in felt,
        "thanks": "thanks" in felt,
        "content": "content" in felt,
        "about_other_people": "about_other_people" in cues,
        "reports_back": "reports_back" in cues,
        "asks_on": asks(said),
        "is_long": len(said.words) > 45,
    }


def _circumstances(
    turns: Sequence[Turn], number: int, felt: Feelings, echoes: Container[int], repeated: bool
) -> Evidence:
    said, before, after = turns[number].user, turns[number - 1].reply, turns[number].reply
    was_let_down = "refuses" in before.cues or "bad_news" in before.cues
    was_fobbed_off = number - 1 in echoes or not _NO_ANSWER.isdisjoint(before.cues)
    is_an_answer = invites_an_answer(before)
    is_cold = WARM.isdisjoint(felt) and said.cues.isdisjoint(("asks", "questions", "accepts"))
    # "Wonderful!" is meant. "Wonderful." after bad news is not.
    is_flat_praise = "praise" in felt and "!" not in said.text
    return {
        "praises": "praise" in felt and not is_flat_praise,
        "flat_praise_for_bad_news": is_flat_praise and (was_let_down or was_fobbed_off),
        "flat_praise_then_grievance": is_flat_praise and ("sour" in felt or "weary" in felt),
        "parting_remark": is_cold and not is_an_answer and not after.messages,
        "cold_after_trouble": is_cold and not is_an_answer and (was_let_down or was_fobbed_off),
        "is_an_answer": is_an_answer,
        "nothing_was_asked": not any(asks(turn.user) for turn in turns),
        "had_to_repeat": repeated,
        "reply_was_bad_news": was_let_down,
        "reply_was_no_answer": was_fobbed_off,
        "reply_was_the_same": number - 1 in echoes,
        "reply_apologised": "sorry" in before.cues,
        "reply_did_it": "did_it" in before.cues,
        "reply_was_closing": "small_talk" in before.cues,
        "next_reply_apologises": "sorry" in after.cues,
    }
