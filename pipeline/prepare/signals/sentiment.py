"""How the user's mood moved from the first turn to the last.

A problem is not a mood: "it arrived broken" is neutral, and so is a polite "thanks".
"""

import re
from collections.abc import Sequence

from pipeline.model.measures import SentimentShift
from pipeline.prepare.signals.phrases import SENTENCE_END, SENTENCE_START, any_phrase, one_of
from pipeline.prepare.signals.turns import Turn

_ANGRY = one_of(r"""
    useless; hopeless; pathetic; ridiculous; unacceptable; outrageous; disgrace\w*; appall\w+
    absurd; incompeten\w+; garbage; rubbish; crap\w*; (bull)?shit\w*; fuck\w*; wtf; ffs; stupid
    idiot\w*; dumb; sucks?; terrible; horrible; awful; worst; furious; livid; angry; pissed
    infuriat\w+; unbelievable; shambles; insulting; worthless; pointless; what the hell
    (what a|is a|such a|total|complete|absolute) (joke|scam|rip[ -]?off|farce)
    (you|be) (kidding|joking); are you serious; fed up; (sick|tired) of; had enough; no help
    wast\w+ (of |my |an ){1,2}(time|hour); thanks for nothing; forget it; i give up
    im done (with (you|this)|here); never (\w+ ){0,4}(you|here) again; not good enough
    (business|go|shop|going|money) (elsewhere|somewhere else); lost a customer
    (wont|not|never) be (\w+ing (here|you|with|from|back)|back|renewing); (minutes|hours?) wasted
    inutil\w*; inac+eptable; inaccettabile; inaceitavel; inadmissible; ridic[uo]l[oe]
    pess?im[oa]; verguenza; vergonha; vergogn\w+; harto; farto; a[bs]surdo; nul; marre; honte\w*
    lamentable; nimporte quoi; unverschamt\w*; frechheit; lacherlich; nutzlos; inakzeptabel
    (perdida|perda|perte|perdita) d[ei] (tiempo|tempo|temps); zeitverschwendung; sauer; wutend
    enfadad[oa]; furios[oa]; furieu\w+; arrabbiat[oa]; unfassbar; katastrophe
    reicht es; no sirves?""")
_UNHAPPY = one_of(rf"""
    frustra\w+; annoy\w+; irritat\w+; disappoint\w+; upset\w*; unhappy; unhelpful; dissatisfied
    unfair; ugh+; argh+; sigh; smh; nightmare; let down; exhausting; in circles; (last|final) straw
    not (very |really |at all |exactly )?(happy|impressed|satisfied|pleased|ok|okay|cool)
    (not|isnt|wasnt|arent) (very |really |even |being )?(helpful|helping|listening|acceptable|fair)
    (doesnt|didnt) help (me|at all); (los[ei]\w*|out of) (my )?(patience|mind)
    (getting|going) (silly|old|nowhere|tiresome|tedious); (expected|hoped for) (\w+ )?(better|more)
    how many (more )?times; (even|you) listening; you even read; how hard (is|can) it
    why is (this|it) so (hard|difficult); for (gods|goodness|heavens) sake; why (do )?i even bother
    (seriously|come on|just great){SENTENCE_END}; {SENTENCE_START}(whatever|typical){SENTENCE_END}
    (will|ill|just) (do|figure|write|find|fix) it (out )?myself; driving me (crazy|nuts|mad)
    (formal|file a|make a|filing a) complaint; (one|1)[ -]star; poor service; dont bother
    (ignored|ignoring) (me|my|what); making (things|stuff|this|it) up; no(body| one) (said|told)
    never ?mind[,.]? ill; guess ill (just )?(go|try|take); would have been (quicker|faster|easier)
    you (dont|do not|still dont|clearly dont) (understand|get it|care); cant believe (this|you)
    (cant|cannot) (even|you just); (so|thats) rude; (thats|what) a (shame|pain); takes? forever
    (not|isnt|wasnt) what i (wanted|expected|paid for); (your|a) competitor; lawyer; ombudsman
    decepcion\w+; molest[oa]; decue?; enervant; agac\w+; enttausch\w+; argerlich; genervt; nervt
    delus[oa]; stuf[oa]; chatead[oa]""")
# Praise in these frames is seldom meant.
_PRAISE = "(marvell?ous|fantastic|wonderful|lovely|brilliant|terrific|splendid|charming|joy)"
_SARCASM = any_phrase(rf"""
    (oh|well|how|just),? {_PRAISE}(?=\.); (?<=\. ){_PRAISE}(?=\. )
    how (convenient|helpful|useful)(?=\.)
    wow[.,]? (so|very|how|real|such) \w+(?=\.); of course (it|they|you) \w+(?=\.|$); na toll
    (so|really) glad (i|you) (got|asked|bothered|mentioned|told|waited)
    just what i needed(?=\.)""")
_THANKS = any_phrase("thanks?; thx; cheers; appreciate")
# Feelings that a user brings along, which the assistant can ease but has seldom caused.
_DISTRESSED = one_of(r"""
    panic\w*; worried; worrying; scared; terrified; anxious; stress\w+; desperate; freaking; oh no
    mortif\w+; embarrass\w+; humiliat\w+; overwhelm\w+; crying; devastated; nervous; dreading; hate
    gutted; at my wits; feel (sick|awful|lost|terrible); so (lost|confused); gonna cry
    preocupad\w+; desesperad\w+; agobiad\w+;
    inquiete?; paniqu\w+
    verzweifelt; panik; preoccupat[oa]; disperat[oa]""")
_PLEASED = one_of(r"""
    life ?saver; relief; relieved; phew; brilliant; wonderful; fantastic; amazing; awesome; superb
    excellent; perfect; great; lovely; love (it|this|that|you); (much|lot|feel\w*) better; legend
    (you|thanks) (so|very) much; (so|very|really|super) (helpful|grateful|happy|kind); yay; yess+
    appreciate (it|that|the|your); appreciated; (works|working) now; thanks a (lot|million|ton)
    (that|it) (worked|works|fixed|did it|helps|was it); youre (the best|a star|a genius)
    saved (me|my); made my day; thank (god|goodness); looking forward; i can do this
    thats (actually |really |so )?(good|fair|generous|better|exactly); makes sense now; weight off
    genial\w*; perfe[cit]t[oa]; perfekt; excelente; alivio; (muchas|muchisimas|mil) gracias; parfait
    soulag\w+; super; wunderbar; erleichtert; klasse; ott?imo; maravilh\w+; sollievo
    grazie mille; vielen dank; merci beaucoup; muito obrigad[oa]""")
_FEELING = re.compile(
    rf"\b(?:(?P<angry>{_ANGRY})|(?P<unhappy>{_UNHAPPY})"
    rf"|(?P<distressed>{_DISTRESSED})|(?P<pleased>{_PLEASED}))\b"
)

_NEGATORS = one_of("""
    not; no; never; isnt; wasnt; dont; didnt; nothing; without; less; hardly; if; would be
    pas; nicht; nao; non""")
_NEGATION = re.compile(rf"\b{_NEGATORS} (?:\w+ ){{0,2}}$")
# "Make it sound angry" is about the text that is being written, and "I feel stupid" is no reproach.
_OTHER_SUBJECTS = one_of("""
    sounds?; seem; tone; make (it|him|her|them); (he|she|they) (is|was|are|were|gets?); hes; shes
    i (feel|felt|was); tell me; write; sorry; add""")
_NOT_A_REPROACH = re.compile(rf"\b{_OTHER_SUBJECTS} (?:\w+ ){{0,3}}$")
_SHOUTING = re.compile(r"\b[A-Z]{2,} [A-Z]+ [A-Z]{2,}\b(?![_0-9])")
_SHOUTED_WORDS = re.compile(r"\b(?:THE|MY|YOU|NOT|IS|ME|IT|THIS|JUST|WANT|SAID)\b")
_EXASPERATION = re.compile(r"\?!|!\?|\?\?\?|[😡🤬😠😤🙄👎]")


def sentiment_shift(turns: Sequence[Turn]) -> SentimentShift:
    if len(turns) < 2:
        return "none"
    # A greeting shows no mood, so the start is the first turn that says anything.
    first = 1 if len(turns) > 2 and len(turns[0].said.split()) < 3 else 0
    start, end = _Mood(turns[first]), _Mood(turns[-1])
    # Nor does a closing "ok" or "bye": the mood that counts is the last one shown.
    for turn in reversed(turns[max(first + 1, len(turns) - 3) : -1]):
        if end.displeasure or end.pleasure:
            break
        end = _Mood(turn)
    if end.displeasure > end.pleasure or end.displeasure >= 2:
        # Someone who arrived angry and stayed so has not been made worse.
        return "worse" if start.displeasure < min(2, end.displeasure) else "none"
    if end.pleasure and not end.displeasure and (start.displeasure or start.distress):
        return "better"
    return "none"


class _Mood:
    """The strength of each feeling that one turn shows."""

    def __init__(self, turn: Turn) -> None:
        self.displeasure = self.distress = self.pleasure = 0
        said = turn.said
        for feeling in _FEELING.finditer(said):
            before = said[max(0, feeling.start() - 32) : feeling.start()]
            if _NEGATION.search(before):
                continue
            if feeling["pleased"]:
                # What comes before "but" is a courtesy: "great, but this is annoying".
                self.pleasure += " but " not in said[feeling.end() : feeling.end() + 60]
            elif feeling["distressed"] or _NOT_A_REPROACH.search(before):
                self.distress += 1
            else:
                self.displeasure += 2 if feeling["angry"] else 1
        if _SARCASM.search(said) and not _THANKS.search(said):
            self.displeasure, self.pleasure = self.displeasure + 1, 0
        is_shouting = _SHOUTING.search(turn.typed) and _SHOUTED_WORDS.search(turn.typed)
        if not self.pleasure and (is_shouting or _EXASPERATION.search(turn.typed)):
            self.displeasure += 1
