"""Whether the user asked to deal with a person."""

import re
from collections.abc import Sequence

from pipeline.prepare.signals.phrases import SENTENCE_END, any_phrase, one_of
from pipeline.prepare.signals.turns import Turn

# To want one of these is enough. The others in _ANYONE need a verb such as "talk to".
_STAFF = one_of(r"""
    humans?; agent; representative; rep; operator; supervisor; manager; advis[eo]r; specialist
    (real|live|actual|proper) (person|people|support|human|agent); team lead; staff
    member of (your |the )?(staff|team); customer (service|care|support)""")
_ANYONE = one_of(rf"""
    {_STAFF}; person; (some|any)(one|body); colleagues?; employee; boss; superior; whoever
    higher ups?; receptionist; pharmacist; nurse; technician; team; department; front desk
    support; sales; billing""")
_STAFF_ABROAD = one_of(r"""
    persona; pessoa; personne; agente?; atendente; h?umano; humain; opera[dt]\w+; asesor\w*
    alguien; alguem; qualcuno; quelquun; supervisor; gerente; responsa\w+; encargado
    representante; conseill\w+; consulente""")
_SOME = r"((?!my |about )[a-z]+ ){0,3}?"  # a few words, but "my manager" is not ours

_REQUEST = any_phrase(rf"""
    (speak|speaking|talk|chat|word|deal|get through)( directly)? (to|with|w/?|2) {_SOME}{_ANYONE}
    (transfer|connect|put|pass|hand|switch|route) (me|us|this) {_SOME}(to|with) {_SOME}{_ANYONE}
    put me (through|thru); transfer me({SENTENCE_END}| please| now)
    be (transferred|connected|put through) (to|with) {_SOME}{_ANYONE}
    (get|give|find) me {_SOME}({_STAFF}|person|some(one|body))(?! name| number)
    get your (manager|supervisor)
    (want|need|like|prefer|get|have|reach|demand|for|gimme) (an?|your) {_STAFF}{SENTENCE_END}
    (want|need|like|prefer|get|have) an? {_STAFF} (to|please|pls|now|being|agent|on|who|not|look)
    (want|need|like|prefer|get) a person({SENTENCE_END}| please| now| not| on)
    (escalate|refer) {_SOME}to {_SOME}{_ANYONE}; (please|you|want to|like to|or) escalate
    {_ANYONE} [^.?!\n]{{0,40}}?((call|ring|phone|contact) me|give me a (call|ring)|take over)
    {_ANYONE} [^.?!\n]{{0,40}}?(i (can|could|might|may)|to) (speak|talk|chat|have a word)
    (request|want|like|need|get|arrange|schedule) a (call[ -]?back|phone call)
    (can|could|is) an? {_STAFF} (available|there|around|please|look|help|review|check)
    (is|are) there (an?|any) ({_STAFF}|person)
    (hablar|comunic\w+|pas[ae]\w*|falar|parlare|ponme) (con|com|para) {_SOME}{_STAFF_ABROAD}
    (parler a|parler avec|passez[ -]moi|relation avec) {_SOME}{_STAFF_ABROAD}
    (quiero|necesito|quero|preciso de|voglio|passami|mi passi|veux) u[nm][ao]? {_STAFF_ABROAD}
    (mitarbeiter|mensch|berater|jemand|vorgesetzt|person)\w* {_SOME}(sprechen|reden|verb[iu]nden)
    verbinden sie mich; gibt es {_SOME}(mitarbeiter|mensch)\w*; jemand {_SOME}(an|zuruck)rufen
    (alguien|alguem) {_SOME}(llame|llamar|ligue|ligar); quelquun {_SOME}r?appel\w+
    qualcuno {_SOME}(ri)?chiam\w+""")

# A sentence that is nothing but the word: "agent", "real person pls".
_BARE_REQUEST = re.compile(
    r"(?:^|[.,!?\n]) ?(?:(?:just|an?|real|live|please|ok|no) ){0,3}"
    rf"(?:(?:{_STAFF}|person|agente|atendente|humano|operatore|conseiller|mitarbeiter) ?){{1,4}}"
    r"(?:,? ?(?:please|pls|plz|now|por favor|bitte)){0,2} ?(?:[.!?\n]|$)"
)
_ASKS_FOR_A_ROLE = re.compile(r"\b(?:role|job|title|position|occupation|who)\b[^?]{0,60}\?")

# The words before a request that make it a refusal, a report or someone else's wish.
_DISCLAIMER = one_of(r"""
    (dont|do not|didnt|wont)( really)?( want| need| have| wish)?; no need; rather not; prefer not
    without; instead of; avoid; never; told me; had a; i did; i was; ill; i will; should i; how to
    (he|she|they|customers?|users?) (\w+ )?(wants?|needs?|asks?|can)
    no (quiero|necesito); nao (quero|preciso); pas""")
_NOT_ASKING = re.compile(rf"\b{_DISCLAIMER}(?: you| having)?(?: to| for)? $")


def requests_for_a_human(turns: Sequence[Turn]) -> int:
    """The number of turns in which the user asked."""
    count, question = 0, ""
    for turn in turns:
        is_bare = _BARE_REQUEST.search(turn.said) and not _ASKS_FOR_A_ROLE.search(question)
        count += bool(is_bare) or _asks_in_words(turn.said)
        question = turn.reply
    return count


def _asks_in_words(said: str) -> bool:
    return any(
        not _NOT_ASKING.search(said, max(0, request.start() - 40), request.start())
        for request in _REQUEST.finditer(said)
    )
