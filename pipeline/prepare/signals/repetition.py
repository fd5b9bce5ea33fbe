"""Whether the user had to ask for the same thing again."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pipeline.prepare.privacy.words import FUNCTION_WORDS, word_set
from pipeline.prepare.signals.turns import Turn

_TURNS_BACK = 3
_BRIEF_WORDS = 12
_BRIEF_REPLY = 400  # characters
_SAYS_SO = re.compile(
    r"""\b (?: (?: like | as ) [ ] i [ ] (?: (?: already | just ) [ ] )? (?: said | asked | told ) (?= [ ,] (?! [ ]? it[ ]was ) )
      | ive? [ ]? (?: have [ ] )? (?: already | just ) [ ] (?: asked | told [ ] you | said | explained )
      | i (?: ve )? [ ] (?: told | asked ) [ ] you | i [ ] (?: already | just ) [ ] (?: asked | told[ ]you | said )
      | (?: ^ | (?<= [.,!?] [ ] ) | (?<= \bbut [ ] ) | (?<= \bno [ ] ) ) i [ ] (?: asked [ ] (?: for | about | how | what | if | whether | when | where | why ) | said )
      | (?: not | isnt | wasnt ) [ ] (?: what [ ] (?: i | im ) [ ] (?: was [ ] | am [ ] )? (?: ask\w+ | said ) | my [ ] question )
      | (?<! thats[ ] ) what [ ] i [ ] (?: actually [ ] )? asked | my [ ] (?: original | actual ) [ ] (?: question | request ) | my [ ] question [ ] was
      | (?: didnt | doesnt | havent | not | never ) [ ] (?: really [ ] )? answer\w* [ ] (?: my | the ) [ ] question | (?<! does[ ] ) (?<! did[ ] ) answer [ ] (?: my | the ) [ ] question
      | for [ ] the [ ] (?: second | third | fourth | last | \w+th | 3rd ) [ ] time (?= [,:!] | [ ] i \b ) | (?: (?<! would[ ] ) ask | asking | say[ ]it | try[ ]this ) [ ] (?: you [ ] )? (?: again | one[ ]more[ ]time )
      | i [ ] repeat | repeat\w* [ ] myself | let [ ] me [ ] rephrase | (?: ^ | (?<= [.!?] [ ] ) ) (?: once [ ] )? again [,:] (?! [ ] thank ) | in [ ] my [ ] first [ ] message
      | (?: i [ ] (?: already | just ) | same [ ] \w+ [ ] i ) [ ] gave [ ] (?: it [ ] to [ ] )? you | still [ ] (?: havent | not ) [ ] (?: told | answered )
      | ya [ ] (?: (?: te | le | lo | se ) [ ] ){0,2} (?: dije | pedi | pregunte | he [ ] (?: dicho | pedido ) ) | repito | no [ ] es [ ] lo [ ] que [ ] (?: pedi | pregunte )
      | ja [ ] (?: pedi | disse | falei | perguntei ) | deja [ ] (?: dit | demande ) | je [ ] repete | pas [ ] ma [ ] question
      | wie [ ] (?: schon [ ] | bereits [ ] )? gesagt | (?: schon | bereits ) [ ] (?: gesagt | gefragt ) | nicht [ ] meine [ ] frage | gia [ ] (?: detto | chiesto ) | ripeto
    ) (?! \w )""",
    re.VERBOSE,
)
_ASKS = re.compile(
    r"""\? | \b (?: (?: can | could | would | will ) [ ] (?: you | u | i ) | i [ ] (?: \w+ [ ] )? (?: want | need ) | (?: id | would ) [ ] like
                  | please | pls | quiero | necesito | quero | preciso | veux | voudrais | mochte | ich[ ]will | vorrei | voglio ) \b
      | (?: ^ | [.,\n] [ ]? | \b (?: but | so ) [ ] )
        (?: just | how | what | whats | where | wheres | when | why | which | does | do | is | are | give | tell | show | send | make | cancel
          | write | rewrite | list | explain | change | fix | put | get | book | refund ) \b""",
    re.VERBOSE,
)
_PUSHES_BACK = re.compile(
    r"""(?: ^ | \n ) (?: no+ | nope | nein | non | nao | (?: ok | okay | yes | yeah | right | sure | thanks | thank[ ]you | fine ) [,.]? [ ] but | but | i [ ] know ) \b
      | \b (?: still | i [ ] meant? | the [ ] actual | (?: thats | its | that[ ]is ) [ ] not | not [ ] (?: the | about | how ) | (?<= ,[ ] ) not | (?: that | this ) [ ] (?: doesnt | didnt ) | but [ ] (?: how | what | when | where | can | is | i ) | you [ ] (?: didnt | havent | forgot | missed ) | or [ ] not | thats [ ] the [ ] (?: point | problem ) | too [ ] (?: long | short )
             | im [ ] asking | i [ ] am [ ] asking | i [ ] (?: dont | do[ ]not | didnt ) [ ] (?: want | need | ask ) ) \b""",
    re.VERBOSE,
)
_MOVES_ON = re.compile(
    r"""\b (?: another | also | too (?! [ ]\w ) | as[ ]well | (?: what | how ) [ ] about | same [ ] (?: for | thing ) | one [ ] more | next | other
             | more | add | now | else | tambien | tambem | aussi | auch | anche ) \b | ^ and \b""",
    re.VERBOSE,
)
_CORRECTS = re.compile(
    r"\b(?:i know (?:what|that|how)|the actual|i meant?|im asking|i am asking|or not|not (?:the|about|how))\b"
)
_REFINES = re.compile(
    r"\b(?:more|another|next|continue|simple\w*|shorter|longer|examples?|explain)\b"
)
_QUESTION_WORD = re.compile(r"\b(?:how|why|when|where|who)\b")
_SENTENCE = re.compile(r"[^.?!\n]+\??")
_ACCEPTS = re.compile(r"go ahead|proceed|thats all|thats right|ill just|i understand\.")
_YES_OR_NO = re.compile(r"(?:yes|yep|no|sure|of course|it is|it does|we do)\b")
_CONFIRMS = re.compile(r"(?:yes|yeah|yep|sure|no\b|correct|ok|okay|great|perfect|thank|of course)")
_DID_NOT_FOLLOW = re.compile(
    r"(?:didnt|dont|did not|do not|couldnt) (?:quite )?(?:understand|catch|get that)|rephras"
)
_INVITES = re.compile(
    r"\?|\b(?:provide|need your|give me|tell me|can i|may i|could you|can you|moment|let me (?!know)|try|can help|happy to|glad to)\b"
)
_SMALL_TALK = re.compile(r"anything else|else i can")


_PLACEHOLDER = re.compile(r"\[[a-z_]+_[0-9]+\]")
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=...)(?:ations?|ions?|ing|ed|es|e|s|ly|ment)$")
_FILLERS = FUNCTION_WORDS | word_set("""
    want need like know tell get give help make can will may one way thing able possible trying try
    wondering think see look go going take use sure right good great fine today actually actual id ill
    morning afternoon evening question appreciate""")
_SYNONYMS = {
    word: group.split()[0]
    for group in (
        "refund reimburse reimbursement money", "cancel cancellation terminate stop end unsubscribe",
        "delete remove erase close", "change update modify switch edit", "price cost charge fee",
        "order package parcel shipment", "export download", "two twice double", "arrive deliver delivery", "login signin log",
    )
    for word in group.split()
}  # fmt: skip


class _Request:
    """One turn, read for what it asks."""

    def __init__(self, turn: Turn) -> None:
        self.said = turn.said
        self.topic = _topic(turn.said)
        asking = filter(_ASKS.search, _SENTENCE.findall(turn.said)) if self.topic else ()
        self.wishes = [wish for wish in map(_topic, asking) if wish]


def repeated_request(turns: Sequence[Turn]) -> bool:
    earlier: list[tuple[int, _Request]] = []
    for index, turn in enumerate(turns):
        if earlier and _SAYS_SO.search(turn.said):
            return True
        request = _Request(turn)
        for asked_at, first in earlier[-_TURNS_BACK:]:
            if index - asked_at <= _TURNS_BACK and _repeats(request, first, turns[asked_at:index]):
                return True
        if earlier and request.wishes and _is_stonewalled(turns[index - 1], turn):
            return True
        if request.wishes or (request.topic and not earlier):
            earlier.append((index, request))
    return False


def _repeats(request: _Request, first: _Request, between: Sequence[Turn]) -> bool:
    """Weigh how alike two turns are against how well the first was answered.

    Likeness alone is not enough: a follow-up question shares most of its words with the last one.
    """
    said, reply = request.said, between[-1].reply
    shared = request.topic & first.topic
    is_next = len(between) == 1
    if not shared and not (is_next and request.wishes):
        return False
    was_invited = bool(_INVITES.search(reply[-200:])) and not _SMALL_TALK.search(reply)
    if request.topic == first.topic and _is_verbatim(said, first.said):
        is_confirmation = was_invited and _CONFIRMS.match(said)
        return not is_confirmation and (len(shared) > 1 or is_next) and not _REFINES.search(said)
    if _MOVES_ON.search(said) or _ACCEPTS.search(said):
        return False
    if _DID_NOT_FOLLOW.search(reply):
        return bool(shared) or is_next

    pushes_back = bool(_PUSHES_BACK.search(said[:80]))
    if not pushes_back:
        has_new_figure = any(word.isdigit() for word in request.topic - first.topic)
        if was_invited or has_new_figure or any(turn.used_tool for turn in between):
            return False
    wanted = frozenset().union(*first.wishes) or first.topic
    # In long messages words recur by chance, so only a close restatement counts.
    if not is_next or len(request.topic) > _BRIEF_WORDS or len(reply) > _BRIEF_REPLY:
        if not pushes_back and not _is_verbatim(said, first.said):
            return False
        return any(
            len(wish & old) >= 2 and _dice(wish, old) >= 0.6 and (pushes_back or wish <= old)
            for wish in request.wishes
            for old in first.wishes or [first.topic]
        )
    if pushes_back and request.wishes and _CORRECTS.search(said):
        return True

    answered = _topic(reply)
    was_missed = len(wanted & answered) <= len(wanted) / 3 and not _YES_OR_NO.match(reply)
    for wish in request.wishes or [request.topic]:
        again = wish & (first.topic if pushes_back else wanted)
        share = len(again) / len(wish)
        # What the user says again, and the assistant passed over, is what they are waiting for.
        ignored = again - answered
        takes_up_reply = bool((wish - first.topic) & answered)
        if not request.wishes:
            repeats = len(ignored) >= 2 and share >= 0.5 and bool(first.wishes)
        elif pushes_back:
            repeats = (len(again) >= 2 and share >= 0.5) or (bool(ignored) and share >= 0.25)
        elif was_missed:
            repeats = bool(ignored) and not takes_up_reply and share >= 1 / 3
        else:
            repeats = bool(ignored) and share == 1
        if repeats or (request.wishes and wish == wanted):
            return True
    return False


def _dice(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _is_verbatim(said: str, before: str) -> bool:
    """Whether two turns on one topic also ask the same kind of question about the same things."""
    return all(
        set(pattern.findall(said)) <= set(pattern.findall(before))
        for pattern in (_QUESTION_WORD, _PLACEHOLDER)
    )


def _is_stonewalled(previous: Turn, turn: Turn) -> bool:
    """Whether the assistant met two requests in a row with the same words."""
    opening = previous.reply.rstrip(".!? ")
    return (
        30 <= len(opening) <= _BRIEF_REPLY
        and turn.reply.startswith(opening)
        and not _MOVES_ON.search(turn.said)
    )


def _topic(text: str) -> frozenset[str]:
    return frozenset(map(_stem, set(_WORD.findall(_PLACEHOLDER.sub(" ", text))) - _FILLERS))


@lru_cache(maxsize=16_384)
def _stem(word: str) -> str:
    return _ENDING.sub("", _SYNONYMS.get(word, word))[:6]
