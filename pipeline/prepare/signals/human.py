"""Whether the user asked to deal with a person."""

from collections.abc import Sequence

from pipeline.prepare.signals.answers import asks
from pipeline.prepare.signals.lexicon import Hit, load_lexicon
from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import MARKS, QUESTION, word_set

_PEOPLE = frozenset(("staff", "role", "anyone"))
_NEEDED = _PEOPLE | {"handover"}
_NOT_ASKING = frozenset(("declines", "reported"))
_NEARBY_HITS = 14
_LONGEST_HINT = 45  # words; a story mentions people in passing
_AFTER_A_PERSON = word_set("""
    to please now on who that not or i here there available instead right for about and agent if
    look take review check call then asap online free involved am ai dazu of can in from with at
    por que qui che bitte ahi aqui""")
_OPENS_A_QUESTION = word_set("can could is are any")
_BEFORE_A_PERSON = word_set("""
    a an the your one of some any to have see get real actual un una um uma ein einen einem""")
_NOT_A_BOT = word_set("human humans real live living echte echten humano humain umano vraie flesh")
_IN_PASSING = word_set("in of as than like only am im youre not every average per the")
_SOMEONE = word_set("someone whoever engineer kollegen jemand alguien alguem qualcuno quelquun")
_WITH = word_set("with con com avec mit")
_PADDING = word_set("""
    a an just real live please ok no now i said then asap por per favor favore bitte un una um
    ein""")
_ASKS_FOR_A_ROLE = word_set("role job title position occupation who")


def requests_for_a_human(turns: Sequence[Turn]) -> list[int]:
    """The message that asks, for each turn in which the user did."""
    # Few turns name anyone, so these phrases are kept out of the lexicon that reads them all.
    lexicon = load_lexicon("person", "contact", "request")
    found = []
    for number, turn in enumerate(turns):
        if not lexicon.may_find(_NEEDED, turn.user.words):
            continue
        said = Passage(turn.user.messages, lexicon).without_quotations()
        if _NEEDED.isdisjoint(said.cues):
            continue
        question = turns[number - 1].reply.words if number else []
        is_an_answer = QUESTION in question and not _ASKS_FOR_A_ROLE.isdisjoint(question)
        is_outright = _asks_in_words(said) or (_asks_in_a_word(said) and not is_an_answer)
        may_be_implied = len(said.words) <= _LONGEST_HINT and "not_about_this_chat" not in said.cues
        if is_outright or (may_be_implied and (_asks_loosely(said) or _hints(said, turn.reply))):
            found.append(said.message_with_most(_strength))
    return found


def _strength(said: Passage) -> int:
    return 2 * (_asks_in_words(said) or _asks_in_a_word(said)) + bool(_NEEDED & said.cues)


def _asks_in_words(said: Passage) -> bool:
    for position, hit in enumerate(said.hits):
        if hit.cue not in _NEEDED:
            continue
        nearby = said.hits[max(0, position - _NEARBY_HITS) : position + _NEARBY_HITS]
        starts = [min(hit.start, o.start) for o in nearby if _make_a_request(hit, o, said.words)]
        if _is_plainly_human(hit, said):
            starts.append(hit.start)
        if starts and not any(_declines(other, min(starts), said.words) for other in nearby):
            return True
    return False


def _is_plainly_human(who: Hit, said: Passage) -> bool:
    """Few people write "a real person" to an assistant unless they want one."""
    words = said.words
    return (
        who.cue == "staff"
        and words[who.start] in _NOT_A_BOT
        and _ends_the_name(words[who.end])
        and _IN_PASSING.isdisjoint(words[max(0, who.start - 2) : who.start])
        and said.cues.isdisjoint(("reported", "not_about_this_chat"))
        and len(words) < _LONGEST_HINT
    )


def _ends_the_name(word: str) -> bool:
    """Tells "I need an agent to help" from "I need an agent framework"."""
    return word in MARKS or word in _AFTER_A_PERSON


def _make_a_request(who: Hit, how: Hit, words: list[str]) -> bool:
    """Whether a person and a verb are close enough, in one clause, to belong together."""
    if who.cue == "handover":
        return how is who
    is_before = how.start < who.start
    between = words[how.end : who.start] if is_before else words[who.end : how.start]
    if not MARKS.isdisjoint(between):
        return False
    is_person = who.cue != "anyone"
    match how.cue:
        case "reach":
            return is_before and len(between) <= 4 and "about" not in between
        case "reach_me":
            return len(between) <= 6 and len(words) < 2 * _LONGEST_HINT
        case "wish" if is_before and not _WITH.isdisjoint(between[-3:]):
            return who.cue == "staff" and len(between) <= 7
        case "wish":
            is_the_object = (
                is_before
                and len(between) <= 4
                and _BEFORE_A_PERSON.issuperset(between[:-1])
                and between[-1:] != ["for"]
            )
            is_described = words[who.start] == "someone"
            return is_person and is_the_object and (is_described or _ends_the_name(words[who.end]))
        case "to_step_in":
            opener = words[max(0, who.start - 3) : who.start]
            is_asked = not _OPENS_A_QUESTION.isdisjoint(opener)
            return is_person and is_asked and not is_before and not between
    return False


def _declines(hit: Hit, request_start: int, words: list[str]) -> bool:
    """Whether the words before a request make it a refusal, a report or someone else's wish."""
    return (
        hit.cue == "declines"
        and hit.start <= request_start <= hit.end + 2
        and MARKS.isdisjoint(words[hit.end : request_start + 1])
    )


def _asks_loosely(said: Passage) -> bool:
    """One sentence that names staff, a way of reaching them and a wish, in any order."""
    for _, hits in said.sentences():
        cues = {hit.cue for hit in hits}
        is_named = any(
            (hit.cue != "anyone" or said.words[hit.start] in _SOMEONE)
            and _ends_the_name(said.words[hit.end])
            for hit in hits
            if hit.cue in _PEOPLE
        )
        if is_named and cues >= {"contact", "wanted"} and cues.isdisjoint(_NOT_ASKING):
            return True
    return False


def _hints(said: Passage, reply: Passage) -> bool:
    """However it was put: the user named a person, and either spurned the bot or was passed on."""
    if not _NOT_ASKING.isdisjoint(said.cues):
        return False
    is_passed_on = not reply.cues.isdisjoint(("hands_off", "calls_back", "nobody_is_in"))
    is_wanted = asks(said) or not said.cues.isdisjoint(("staff", "wish", "reach", "reach_me"))
    return "spurns_the_bot" in said.cues or (is_passed_on and is_wanted)


def _asks_in_a_word(said: Passage) -> bool:
    """A clause that is nothing but the word: "agent", "real person pls"."""
    words = said.words
    if len(words) > _LONGEST_HINT:
        return False
    named = {
        at
        for hit in said.hits
        if hit.cue == "staff" or (hit.cue == "role" and words[hit.start] == "person")
        for at in range(hit.start, hit.end)
    }
    has_name = has_more = False
    for at, word in enumerate(words):
        if word in MARKS:
            if has_name and not has_more:
                return True
            has_name = has_more = False
        elif at in named:
            has_name = True
        elif word not in _PADDING:
            has_more = True
    return False
