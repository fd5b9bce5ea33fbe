"""Whether the user had to ask for the same thing again."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pipeline.prepare.privacy.folding import WORD
from pipeline.prepare.privacy.words import FUNCTION_WORDS, word_set
from pipeline.prepare.signals.phrases import SENTENCE_START, any_phrase
from pipeline.prepare.signals.turns import Turn

_TURNS_BACK = 3
_BRIEF_WORDS = 12
_BRIEF_REPLY = 400  # characters

_SAYS_SO = any_phrase(rf"""
    (like|as) i (already |just )?(said|asked|told); i (have |already |just )*(told|asked) you
    (i|ive|i have) (already|just) (asked|told you|said|explained|gave you|gave it to you)
    ({SENTENCE_START}|but |no )i (asked (for|about|how|what|if|whether|when|where|why)|said)
    (not|isnt|wasnt) (what (i|im) (was |am )?(ask\w+|said)|my question); same \w+ i gave
    (?<!thats )what i (actually )?asked; my (original|actual) (question|request); my question was
    (didnt|doesnt|havent|not|never) (really )?answer\w* (my|the) question; in my first message
    (?<!does )(?<!did )answer (my|the) question; still (havent|not) (told|answered)
    for the (second|third|last|\w+th|3rd) time(?=[,:!]| i\b); i repeat; repeat\w* myself
    (?<!would )(ask|asking|say it|try this) (you )?(again|one more time); let me rephrase
    {SENTENCE_START}(once )?again(?=[,:] (?!thank))
    ya ((te|le|lo|se) ){{0,2}}(dije|pedi|pregunte|he dicho|he pedido); repito
    no es lo que (pedi|pregunte); ja (pedi|disse|falei|perguntei); deja (dit|demande); je repete
    pas ma question; wie (schon |bereits )?gesagt; (schon|bereits) (gesagt|gefragt)
    you(ve| have)? (just )?(missed|forgot|ignored|skipped); (thats|asked) twice; twice now
    lo que (pido|pregunto) es; nicht meine frage; gia (detto|chiesto); ripeto""")
_ASKS = any_phrase(rf"""
    (can|could|would|will) (you|u|i); i (\w+ )?(want|need); (id|would) like; please; pls
    ({SENTENCE_START}|but |so )(just|how|whats?|wheres?|when|why|which|does|do|is|are)
    {SENTENCE_START}(give|tell|show|send|make|cancel|(re)?write|list|explain|change|fix|put|get)
    quiero; necesito; quero; preciso; veux; voudrais; faut; pouvez
    mochte; ich will; vorrei; voglio""")
# These say that the answer missed, whatever words the new request uses.
_CORRECTIONS = """
    i know (what|that|how); the actual; i meant?; (im|i am) asking; or not; not (the|about|how)
    (doesnt|didnt) \\w+ either; (really|actually) works"""
_CORRECTS = any_phrase(_CORRECTIONS)
_PUSHES_BACK = any_phrase(rf"""
    {_CORRECTIONS}; ^(no+|nope|nein|non|nao|but|i know); still; (thats|its|that is) not; (?<=, )not
    ^(ok|okay|yes|yeah|right|sure|thanks|thank you|fine)[,.]? but; but (how|what|when|where|can|i)
    (that|this) (doesnt|didnt); you (didnt|havent|forgot|missed); thats the (point|problem)
    too (long|short); i (dont|do not|didnt) (want|need|ask); i (just|only) (want|need)
    (?<=, )(pero|mas|ma|mais|aber); (mochte|will) nur; solo (quiero|necesito|voglio); so quero""")
_MOVES_ON = any_phrase(r"""
    ^and; another; also; too(?! \w); as well; (what|how) about; same (for|thing); next; other; more
    add; now; else; tambien; tambem; aussi; auch; anche""")
_ACCEPTS = any_phrase(r"go ahead; proceed; thats all; thats right; ill just; i understand(?=\.)")
_CONFIRMS = any_phrase("yes; yeah; yep; sure; no; correct; ok; okay; great; perfect; thanks?")
# Saying one of these twice asks for twice as much.
_REFINES = any_phrase(r"more; another; next; continue; simple\w*; shorter; longer; examples?")
_QUESTION_WORD = any_phrase("how; why; when; where; who")

# What the assistant's reply did.
_DID_NOT_FOLLOW = any_phrase(r"""
    (didnt|dont|did not|do not|couldnt) (quite )?(understand|catch|get that); rephras\w+""")
_INVITES = any_phrase(r"""
    provide; need your; (give|tell) me; (can|may) i; (can|could) you; moment; try
    let me(?! know); can help; (happy|glad) to""")
_SMALL_TALK = any_phrase("anything else; else i can")
_YES_OR_NO = any_phrase("yes; yep; no; sure; of course; it is; it does; we do")

_SENTENCE = re.compile(r"[^.?!\n]+\??")
_PLACEHOLDER = re.compile(r"\[[a-z_]+_[0-9]+\]")
_FIGURE = re.compile(r"[0-9]+")  # also the number in a placeholder
_ENDING = re.compile(r"(?<=...)(?:ations?|ions?|ing|ed|es|e|s|ly|ment)$")
_FILLERS = FUNCTION_WORDS | word_set("""
    want need like know tell get give help make will may one way thing able possible trying try
    wondering think see look go going take use right good great fine today actually actual id ill
    morning afternoon evening question appreciate""")
_SYNONYM_GROUPS = (
    "refund reimburse reimbursement money",
    "cancel cancellation terminate stop end unsubscribe",
    "delete remove erase",
    "change update modify switch edit",
    "price cost charge charged charges fee",
    "order package parcel shipment",
    "arrive deliver delivery",
    "export download",
)
_SYNONYMS = {word: group.split()[0] for group in _SYNONYM_GROUPS for word in group.split()}


class _Request:
    """One turn, read for what it asks."""

    def __init__(self, turn: Turn) -> None:
        self.said = turn.said
        self.topic = _topic(turn.said)
        asking = (
            s for s in _SENTENCE.findall(turn.said) if s.endswith("?") or _ASKS.search(s.strip())
        )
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
    # Giving the details that the assistant asked for does not move the talk on.
    is_next = len(between) == 1 or (len(between) == 2 and "[" in between[1].said)
    if not shared and not (len(between) == 1 and request.wishes):
        return False
    was_invited = _invites_an_answer(reply)
    if request.topic == first.topic and _is_verbatim(said, first.said):
        is_confirmation = was_invited and _CONFIRMS.match(said)
        return not is_confirmation and (len(shared) > 1 or is_next) and not _REFINES.search(said)
    if _MOVES_ON.search(said) or _ACCEPTS.search(said):
        return False
    if _DID_NOT_FOLLOW.search(reply):
        return bool(shared) or is_next

    pushes_back = bool(_PUSHES_BACK.search(said[:80]))
    if not pushes_back:
        has_new_figure = not set(_FIGURE.findall(said)) <= set(_FIGURE.findall(first.said))
        if was_invited or has_new_figure or any(turn.used_tool for turn in between):
            return False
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

    return _asks_for_what_was_missed(request, first, reply, pushes_back=pushes_back)


def _asks_for_what_was_missed(
    request: _Request, first: _Request, reply: str, *, pushes_back: bool
) -> bool:
    wanted = frozenset().union(*first.wishes) or first.topic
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


def _invites_an_answer(reply: str) -> bool:
    """Whether the assistant asked for something, so that the user has cause to go on about it."""
    ending = reply[-200:]
    return ("?" in ending or bool(_INVITES.search(ending))) and not _SMALL_TALK.search(ending)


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
    return frozenset(map(_stem, set(WORD.findall(_PLACEHOLDER.sub(" ", text))) - _FILLERS))


@lru_cache(maxsize=16_384)
def _stem(word: str) -> str:
    return _ENDING.sub("", _SYNONYMS.get(word, word))[:6]
