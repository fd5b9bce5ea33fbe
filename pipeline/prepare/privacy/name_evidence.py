"""Points for and against some words being a private person's name, where nothing announces one."""

import re
from collections.abc import Sequence

from pipeline.prepare.privacy.lexicon import Spelling, is_compound, is_in_dictionary, is_place
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.words import word_set

ENOUGH = 5

_AS_FIRST_WORD = {
    Spelling.COMMON_GIVEN: 4,
    Spelling.GIVEN: 3,
    Spelling.SURNAME: 2,
    Spelling.UNKNOWN: 1,
    Spelling.WORD_OR_GIVEN: 1,
}
_LONG_MESSAGE = 400

TAKES_A_PERSON = word_set("""
    ask asked asking tell told telling call called calling text texted email emailed cc ping show
    meet met thank invite invited remind contact pay paid owe owes let help helped under attn
    forward reach notify inform marry married dating miss hired fired congratulate rsvp agent nurse
    doctor tech technician driver courier rep coach dentist therapist pharmacist supervisor advisor
    adviser adjuster manager officer engineer plumber tutor colleague teammate student client
    customer patient guest passenger tenant employee member baby kid kin ex gf bf roomate flatmate
    housemate friend mate buddy boss sister brother aunt auntie uncle husband wife son daughter
    partner cousin niece nephew neighbour neighbor host landlord teacher prof tita tito tia tio
    aunty named called calling texting messaged message dm tag welcome buzz porteiro concierge
    receptionist cleaner carer caretaker helping assisting w/ hote conseiller conseillere profe
    profesor profesora vecino vecina agente berater kollege""")
_OFTEN_TAKES_A_PERSON = word_set("""
    for from to with by add added remove give gave send sent put have had just its thats was and
    para pour fur per con com avec mit von""")
_PERSON_BEFORE = re.compile(
    r"""(?: \b (?: (?: spoke | speak | speaking | talk | talked | talking | chat | chatting
                     | meeting | appointment | session | lesson | call | you ) [ ] (?: to | with )
                 | (?: belongs | addressed | assigned? | reassign | letter | email | message | note
                     | reply | rsvp | transfer | money | say | write | it | this | over ) [ ] to
                 | (?: ask | up | account | booked | reservation | booking | gift | card | table
                     | appointment | is | it'?s | ticket | seat | one ) [ ] for
                 | (?: signed | approved | handled | sent | served | seen | helped | for ) [ ] by
                 | behalf[ ]of | care[ ]of | c/o | s?he[ ](?:is|was) | s?he'?s | me[ ]and
                 | (?: it | that )'?s (?: [ ]just )? | this[ ]is
                 | (?: it | this | love | regards | card | gift | message | email | call ) [ ] from
                 | calls? [ ] (?: me | him | her ) | com[ ][ao] | (?: chat | case | ticket ) [ ] to
                 | (?: user | customer | caller ) [ ] is | (?: from | to | cc ) : )
          | \b (?: sen[dt] | pay | transfer | owe ) [ ] [$€£]? [0-9][0-9.,]{0,12} [ ] to ) [ ] $""",
    re.VERBOSE,
)
_PERSON_AFTER = re.compile(
    r"""(?: [ ] (?: said | says | told | tells | asked | asks | wants | wanted | keeps | thinks
                  | promised | wrote | emailed | texted | called | replied | lives | owes | forgot
                  | died | passed | mentioned | suggested | speaking
                  | joined | has[ ]joined | turns | turned | quit | paid | likes | loves | hates
                  | and[ ](?: i | me | his | her ) | who | will[ ](?: call | join | contact )
                  | (?: from | in | on )[ ](?: account\w+ | billing | sales | support | hr | finance
                                        | marketing | legal | dispatch | (?:y?our)[ ]\w+[ ]team ) )
          | ,[ ](?: my | our | his | her | who | aged? | can[ ](?: you | i ) | could[ ]you )
          | [ ]\( (?: my | aged? | son | daughter | wife | husband | child | adult )
          | 's[ ] (?: account | order | booking | claim | policy | appointment | bill | card | mum
                    | mom | dad | birthday | wedding | email | phone | number | teacher | desk )
        ) \b""",
    re.VERBOSE,
)
_IS_SOMEONES = re.compile(r" (?:is|was) (?:my|our|the|your|his|her|a) (\w+(?: \w+)?)")
_SUBJECT = re.compile(r"'s\b| (?:is|was|has|had|will|can|needs|did|does|doesn'?t|didn'?t)\b")
_CLAUSE_END = re.compile(r" ?(?:[.,!?;:)\n\0\1]|- )| and\b")
_PRONOUN = re.compile(r"\b(?:she|he|her|him|his|shes|hes)\b")

_TAKES_A_PLACE = word_set("to from of para de a pour per")
_TAKES_A_THING = word_set("""
    the a an some any these those my our your their this that new no in on at near into via using
    use uses used install installed open run running vs or visit visiting like try tried take taking
    hurricane one two three st st. saint el la un una il le der die das en em na im nach""")
_GOING_SOMEWHERE = re.compile(
    r"""\b (?: fl[iy]\w* | train | bus | ferry | trip | travel\w* | ship\w* | mov\w+ | switch\w*
             | upgrad\w+ | migrat\w+ | connect\w* | driv\w+ | go | going | log\w* | sync\w* | export
             | import | integrat\w+ | subscri\w+ | access | i'?m | am )
        \b [^.?!,]{0,24} \b (?: to | from | with ) [ ] $""",
    re.VERBOSE,
)
_THING_AFTER = re.compile(
    r" (?:[A-Z]\w|v?[0-9]{1,4}\b(?![ /.-]?[0-9]{2}))|[_=(/]|\.\w|['’]s(?:[.,!?\0]| disease)"
)
_TITLE_GOES_ON = re.compile(r"[a-z,] [A-Z]\w+ $")
_LINE_START = re.compile(r"(?:\n|[0-9][\])]? ?-?) ?$")
_BRAND_ENDING = re.compile(
    r"(?:[^el]ly|ify|[^a]x|ol|[it]tor|ine?x|pic|ier|able|hub|star|bus|tel|net|co|[0-9])$"
)
_TASK = re.compile(r" (?:to|will|owns) [a-z]")
_LESSONS = word_set("essay quiz trivia novel biography philosopher theory century famous homework")
_STUDY = re.compile(
    r"\b(?:who'?s the|ceo|president|capital|(?<!, )who (?:wrote|was|won|is|invented|\w+ted)|essay"
    r"|quiz|trivia|history|novel|biography|books"
    r"|author|philosoph\w+|movie|film|album|explain|theor\w+|century|famous)\b"
)


def points_for(
    transcript: Transcript, start: int, end: int, spellings: Sequence[Spelling], *, least: int
) -> int:
    """The points that these words earn, or fewer than `least` as soon as they cannot reach it."""
    speaker = _for_speaker(transcript, start)
    points = _for_spelling(transcript, start, end, spellings) + speaker
    if points + 7 < least:
        return points
    before, after = _for_words_before(transcript, start, end), _for_words_after(transcript, end)
    if spellings == [Spelling.UNKNOWN] and _is_brand_like(transcript.folded[start:end]):
        points -= 1
    points += speaker == -1 and (before >= 2 or after >= 3)
    points += before + after + _for_layout(transcript, start, end) * (min(before, after) >= 0)
    if least - 1 <= points < least + 3:
        nearby = transcript.folded[max(0, start - 120) : end + 80]
        points += bool(_PRONOUN.search(nearby)) - 3 * bool(_STUDY.search(nearby))
    return points


def _for_spelling(
    transcript: Transcript, start: int, end: int, spellings: Sequence[Spelling]
) -> int:
    first, typed = spellings[0], transcript.text[start:end]
    points = _AS_FIRST_WORD.get(first, 0)
    if len(spellings) > 1:
        points += 2 if max(spellings[1:]) >= Spelling.UNKNOWN else 1
    elif len(typed) <= 3 and first <= Spelling.SURNAME and not typed.istitle():
        points -= 1
    if typed.isupper():
        return points - 3 * (len(typed) <= 5)
    if typed[0].islower():
        is_doubtful = first <= Spelling.UNKNOWN or (len(typed) > 3 and is_in_dictionary(typed))
        return points - (
            is_doubtful and first not in (Spelling.COMMON_GIVEN, Spelling.WORD_OR_GIVEN)
        )
    if any(map(str.isupper, typed.partition(" ")[0][3:])) and "-" not in typed:
        return points - 2  # PayPal, but not McKay
    begins_sentence = transcript.before(start, 4).rstrip(' "*')[-1:] in ".!?\n"
    if begins_sentence and len(spellings) == 1:
        return points + (first >= Spelling.UNKNOWN)
    return points + 2 + (first in (Spelling.SURNAME, Spelling.WORD_OR_GIVEN))


def _is_brand_like(word: str) -> bool:
    return bool(_BRAND_ENDING.search(word)) or is_compound(word)


def _for_speaker(transcript: Transcript, start: int) -> int:
    """Unprompted, an assistant's long answers name authors and inventors far more than users."""
    passage = transcript.passage_at(start)
    if passage.role in ("user", "note"):
        return 0
    if passage.path and " " not in passage.text:
        return -4  # a lone word in JSON may be an airport or a colour
    is_teaching = len(passage.text) > _LONG_MESSAGE or not _LESSONS.isdisjoint(
        transcript.vocabulary
    )
    return -4 if passage.role == "assistant" and is_teaching else -1


def _for_layout(transcript: Transcript, start: int, end: int) -> int:
    """A speaker in a pasted chat, the owner of a task, or a cell next to other personal values."""
    before = transcript.before(start)
    if transcript.folded.startswith(": ", end) and _LINE_START.search(before):
        return 3
    if before.endswith("- ") and _TASK.match(transcript.folded, end):
        return 2
    after = transcript.after(end, 40)
    is_cell = before[-1:] in ",;|\t\n" and after[:1] in ",;|\t\n"
    return 2 * (is_cell and transcript.has_finding(start - len(before), end + len(after)))


def _for_words_before(transcript: Transcript, start: int, end: int) -> int:
    before = transcript.before(start)
    if not before.endswith((" ", " (")):
        return -4 * before.endswith(("_", "/", ".", "=", "-", "#"))
    last = before.rstrip(" (").rpartition(" ")[2].replace("'", "")
    if before.endswith((" (", ", ")):  # "the driver, Ann,"
        return 2 * (last.rstrip(",") in TAKES_A_PERSON or last == "me,")
    if last in _TAKES_A_PLACE and is_place(transcript.folded[start:end]):
        return -4
    if last in TAKES_A_PERSON or _PERSON_BEFORE.search(before):
        return 2
    is_quantity = last.isdigit() and len(last) <= 2
    if last in _TAKES_A_THING or is_quantity or _GOING_SOMEWHERE.search(before):
        return -4
    if _TITLE_GOES_ON.search(transcript.text, start - len(before), start):
        return -2
    return last in _OFTEN_TAKES_A_PERSON


def _for_words_after(transcript: Transcript, end: int) -> int:
    folded = transcript.folded
    role = _IS_SOMEONES.match(folded, end)
    if _PERSON_AFTER.match(folded, end) or (
        role and not TAKES_A_PERSON.isdisjoint(role[1].split())
    ):
        return 3
    if _THING_AFTER.match(transcript.text, end):
        return -3
    return bool(_SUBJECT.match(folded, end) or _CLAUSE_END.match(folded, end))
