"""Whether the user asked to deal with a person."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from pipeline.prepare.signals.answers import invites_an_answer
from pipeline.prepare.signals.feelings import displeasure, feelings_in
from pipeline.prepare.signals.lexicon import Hit, load_lexicon
from pipeline.prepare.signals.scorecard import Evidence, Scorecard
from pipeline.prepare.signals.topic import topic_of
from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import MARKS, QUESTION, word_set

_PEOPLE = frozenset(("staff", "role", "anyone"))
_NEEDED = _PEOPLE | {"handover"}
_WORTH_READING = _NEEDED | {"way_to_a_person", "spurns_the_bot"}
_CONTACT = frozenset(("contact", "reach", "reach_me"))
_WHO_IS_IN = frozenset(("nobody_is_in", "way_to_staff"))
_CLAUSE = 5  # words
_NEARBY_HITS = 14
_BRIEF = 24  # words; a message this short is about one thing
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
_SOMEONE = word_set("""
    someone anyone whoever nobody jemand jemanden jemandem niemand alguien nadie alguem ninguem
    qualcuno nessuno quelquun""")
_ANY_ONE = word_set("a an any your un una uno um uma une ein eine einen einem einer algun")
_PAST = word_set("was were has had came hit took broke put left gave sent did said told disse dijo")
_YOUR = word_set("your ihr ihren ihrem ihrer votre vos vuestro vostro")
_WOULD = word_set("can could would might may perhaps maybe kann konnte puede podria pode peut puo")
_WITH = word_set("with con com avec mit")
_PADDING = word_set("""
    a an your just real live please ok no now i said then asap por per favor favore bitte un una um
    ein""")
_ASKS_FOR_A_ROLE = word_set("role job title position occupation who")
_SCORECARD = Scorecard("asked_for_human")


def requests_for_a_human(turns: Sequence[Turn]) -> list[int]:
    """The message that asks, for each turn in which the user did."""
    asking = {said for said, evidence in candidates(turns) if _SCORECARD.score(evidence) > 0}
    return sorted(said.message_with_most(_strength) for said in asking)


def candidates(turns: Sequence[Turn]) -> Iterator[tuple[Passage, Evidence]]:
    """The evidence in each sentence that names a person or a way to one."""
    # Few turns do, so these phrases are kept out of the lexicon that reads them all.
    lexicon = load_lexicon("person", "contact", "request")
    for number, turn in enumerate(turns):
        if not turn.may_hand_off and not lexicon.may_find(_WORTH_READING, turn.user.words):
            continue
        said = Passage(turn.user.messages, lexicon).without_quotations()
        # Before a hand-off, the person may go by a title that no list holds.
        worth_reading = _WORTH_READING | _CONTACT if turn.may_hand_off else _WORTH_READING
        if worth_reading.isdisjoint(said.cues):
            continue
        question = turns[number - 1].reply.words if number else []
        is_an_answer = QUESTION in question and not _ASKS_FOR_A_ROLE.isdisjoint(question)
        is_a_word = _asks_in_a_word(said) and not is_an_answer
        # A remark such as "someone hit my car" hints at nothing, nor does work on a long text.
        is_brief = max(len(said.words), len(turn.reply.words)) < _LONGEST_HINT
        may_hint = (is_brief and _is_a_request(said)) or turn.may_hand_off
        may_hint = may_hint or "spurns_the_bot" in said.cues
        setting: Evidence = {}
        for _, hits in said.sentences():
            if not _is_about_this_chat(hits, worth_reading):
                continue
            is_outright = is_a_word or _asks_in_words(said, hits)
            if is_outright or may_hint:
                setting = setting or _setting(said, turns, number)
                yield said, {"asks_outright": is_outright} | _hints(said, hits) | setting


def _is_about_this_chat(hits: list[Hit], worth_reading: frozenset[str]) -> bool:
    """In "write a note asking for the manager", the person belongs to the note."""
    for hit in hits:
        if hit.cue == "not_about_this_chat" or hit.cue in worth_reading:
            return hit.cue in worth_reading
    return False


def _hints(said: Passage, hits: list[Hit]) -> Evidence:
    words, cues = said.words, {hit.cue for hit in hits}
    # "A professional ending" and "a security answer" name nobody.
    people = [hit for hit in hits if hit.cue in _PEOPLE and _may_be_a_noun(hit, hits, said)]
    named = [
        who for who in people if not any(_declines(hit, who.start, words, _CLAUSE) for hit in hits)
    ]
    seeks_contact = not _CONTACT.isdisjoint(said.cues if len(words) < _BRIEF else cues)
    is_a_request = _is_a_request(said)
    return {
        "mentions_someone": not _PEOPLE.isdisjoint(cues),
        "names_someone": bool(named),
        "names_staff": any(hit.cue == "staff" for hit in named),
        "names_any_one_of_them": any(_is_indefinite(hit, words) for hit in named),
        "names_a_way_to_them": "way_to_a_person" in cues,
        "seeks_contact": seeks_contact,
        "asks_for_contact_with_them": bool(named) and seeks_contact and is_a_request,
        "asks_for_staff": is_a_request and any(_is_of_the_staff(hit, words) for hit in named),
        "would_have_them_act": any(_would_act(hit, words) for hit in named),
        "declines": len(named) < len(people),
        "asks_how_to": "asks_how_to" in cues,
        "reported": "reported" in cues or any(_is_told_of(hit, words) for hit in named),
        "not_about_this_chat": "not_about_this_chat" in cues,
        "is_long": min(2, max(0, len(words) - 35) / 25),
    }


def _setting(said: Passage, turns: Sequence[Turn], number: int) -> Evidence:
    """However the user put it, the reply often shows that it was taken as such a request."""
    reply = turns[number].reply
    is_brief = len(reply.words) < _LONGEST_HINT
    is_passed_on = not reply.cues.isdisjoint(("hands_off", "calls_back"))
    # The assistant may take a name or a number first.
    if invites_an_answer(reply) and number + 1 < len(turns):
        is_passed_on = is_passed_on or turns[number + 1].may_hand_off
    is_about_staff = is_brief and "staff" in reply.cues
    gives_their_hours = is_about_staff and "is_in" in reply.cues
    says_who_is_in = gives_their_hours or not _WHO_IS_IN.isdisjoint(reply.cues)
    is_a_request = _is_a_request(said)
    return {
        "spurns_the_bot": "spurns_the_bot" in said.cues,
        "names_the_bot": "the_bot" in said.cues,
        "wonders_what_it_is": "wonders_what_it_is" in said.cues,
        "is_displeased": is_a_request and displeasure(feelings_in(turns[number].user)) >= 1,
        "is_an_answer": number > 0 and invites_an_answer(turns[number - 1].reply),
        "reply_passes_them_on": is_passed_on,
        "reply_gives_its_own_reason": is_passed_on and "needs_staff" in reply.cues,
        "reply_says_who_is_in": is_a_request and is_brief and says_who_is_in,
        "reply_names_staff": is_about_staff,
        "reply_instructs": "instructs" in reply.cues,
        "reply_was_long": not is_brief,
    }


def _is_a_request(said: Passage) -> bool:
    """The wish may come in a sentence of its own: "That needs a manager. Get one"."""
    return QUESTION in said.words or not said.cues.isdisjoint(("wanted", "asks"))


def _is_told_of(who: Hit, words: list[str]) -> bool:
    """As in "someone charged me" or "the technician was rude"."""
    verb = words[who.end]
    is_supposed = "if" in words[max(0, who.start - 3) : who.start]
    return (verb in _PAST or verb.endswith("ed")) and not is_supposed


def _may_be_a_noun(who: Hit, hits: list[Hit], said: Passage) -> bool:
    after = said.words[who.end : who.end + 1]
    if said.words[who.start] in _SOMEONE or not topic_of(after) or after[0].endswith("ed"):
        return True
    return any(hit.start == who.end for hit in hits)


def _is_indefinite(who: Hit, words: list[str]) -> bool:
    """Users ask for "a nurse" or "someone", and talk about "the nurse"."""
    before = words[max(0, who.start - 3) : who.start]
    return words[who.start] in _SOMEONE or not _ANY_ONE.isdisjoint(before)


def _is_of_the_staff(who: Hit, words: list[str]) -> bool:
    return who.cue == "staff" or not _YOUR.isdisjoint(words[max(0, who.start - 2) : who.start])


def _would_act(who: Hit, words: list[str]) -> bool:
    """As in "could a pharmacist weigh in", whatever the verb."""
    before = takewhile(
        lambda word: word not in MARKS, words[max(0, who.start - 4) : who.start][::-1]
    )
    lead = set(before)
    return not _WOULD.isdisjoint(lead) and lead.isdisjoint(("i", "we", "you", "how", "what"))


def _strength(said: Passage) -> int:
    return 2 * (_asks_in_words(said, said.hits) or _asks_in_a_word(said)) + bool(
        _NEEDED & said.cues
    )


def _asks_in_words(said: Passage, hits: list[Hit]) -> bool:
    for position, hit in enumerate(hits):
        if hit.cue not in _NEEDED:
            continue
        nearby = hits[max(0, position - _NEARBY_HITS) : position + _NEARBY_HITS]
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


def _declines(hit: Hit, request_start: int, words: list[str], reach: int = 2) -> bool:
    """Whether the words before a request make it a refusal, a report or someone else's wish."""
    return (
        hit.cue == "declines"
        and hit.start <= request_start <= hit.end + reach
        and MARKS.isdisjoint(words[hit.end : request_start + 1])
    )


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
        elif word not in _PADDING and word != "0":
            has_more = True
    return False
