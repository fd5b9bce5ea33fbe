"""How the user's mood moved from the first turn to the last.

A problem is not a mood: "it arrived broken" is neutral, and so is a polite "thanks".
"""

import re
from collections.abc import Sequence

from pipeline.model.measures import SentimentShift
from pipeline.prepare.signals.turns import Turn

_ANGRY = r"""useless | hopeless | pathetic | ridiculous | unacceptable | outrageous | disgrace\w* | appall\w+ | absurd
    | incompeten\w+ | garbage | rubbish | crap\w* | (?: bull )? shit\w* | fuck\w* | wtf | ffs | stupid | idiot\w* | dumb | sucks?
    | terrible | horrible | awful | worst | furious | livid | angry | pissed | infuriat\w+ | unbelievable | shambles | insulting
    | worthless | pointless | (?: (?: what | is | such | its | s ) [ ] a | total | complete | absolute ) [ ] (?: joke | scam | rip[ -]?off ) | you [ ] (?: kidding | joking | serious )
    | be [ ] (?: kidding | joking ) | fed[ ]up | (?: sick | tired ) [ ] of | had [ ] enough | wast\w+ [ ] (?: of [ ] | my [ ] | an [ ] ){1,2} (?: time | hour )
    | thanks [ ] for [ ] nothing | forget [ ] it | i [ ] give [ ] up | im [ ] done [ ] (?: with [ ] (?: you | this ) | here )
    | never [ ] (?: \w+ [ ] ){0,4} (?: you | here ) [ ] again | business [ ] elsewhere | (?: go | shop | going ) [ ] (?: elsewhere | somewhere[ ]else )
    | lost [ ] a [ ] customer | no [ ] help | what [ ] the [ ] hell | not [ ] good [ ] enough
    | inutil\w* | inaceptable | inacceptable | inaccettabile | inaceitavel | inadmissible | ridicul[oe] | ridicolo | pe[s]{1,2}im[oa]
    | vergu?enza | vergonha | vergogn\w+ | hart[oa] | fart[oa] | absurdo | assurdo | nul | marre | honte\w* | lamentable | nimporte[ ]quoi
    | unverschamt\w* | frechheit | lacherlich | nutzlos | inakzeptabel | unfassbar | katastrophe | reicht[ ]es | no[ ]sirves?"""
_UNHAPPY = r"""frustrat\w+ | annoy\w+ | irritat\w+ | disappoint\w+ | upset\w* | unhappy | unhelpful | dissatisfied | unfair | ugh+ | argh+ | sigh | smh
    | not [ ] (?: (?: very | really | at[ ]all | exactly | being ) [ ] )? (?: happy | helpful | helping | impressed | satisfied | pleased | acceptable | fair | listening | ok | okay | cool )
    | (?: isnt | wasnt | arent ) [ ] (?: (?: very | really | even ) [ ] )? (?: helpful | helping | listening | acceptable | fair ) | (?: doesnt | didnt ) [ ] help [ ] (?: me | at[ ]all )
    | (?: los[ei]\w* | out[ ]of ) [ ] (?: my [ ] )? (?: patience | mind ) | in [ ] circles | getting [ ] (?: silly | old | nowhere | tiresome | tedious )
    | (?: expected | hoped[ ]for ) [ ] (?: \w+ [ ] )? (?: better | more ) | how [ ] many [ ] (?: more [ ] )? times | (?: even | you ) [ ] listening | you [ ] even [ ] read
    | seriously (?= [ ]? [?!.] ) | (?: oh | just ) [ ] (?: great | wonderful | brilliant ) [.,]+ [ ] (?: so | another | just | now ) | for [ ] (?: gods | goodness ) [ ] sake
    | (?: oh [ ] )? come [ ] on (?= [ ]? [,.!] ) | let [ ] down | (?: will | ill | just ) [ ] (?: do | figure | write | find ) [ ] it [ ] (?: out [ ] )? myself | why [ ] (?: do [ ] )? i [ ] (?: even [ ] )? bother
    | (?: ^ | (?<= [.,!?] [ ] ) ) (?: whatever | typical ) (?= [.,!] | $ ) | (?: formal | file[ ]a | make[ ]a ) [ ] complaint | driving [ ] me [ ] (?: crazy | nuts | mad ) | nightmare
    | decepcion\w+ | molest[oa] | frustra\w+ | decue? | enervant | agac\w+ | enttausch\w+ | argerlich | genervt | nervt | delus[oa] | stuf[oa] | chatead[oa]"""
# Feelings that a user brings along, which the assistant can ease but has seldom caused.
_DISTRESSED = r"""panic\w* | worried | worrying | scared | terrified | anxious | stress\w+ | desperate | freaking | mortif\w+
    | embarrass\w+ | humiliat\w+ | overwhelm\w+ | crying | devastated | nervous | dreading | hate | gutted | at [ ] my [ ] wits | oh [ ] no
    | preocupad[oa] | desesperad[oa] | agobiad[oa] | inquiete? | paniqu\w+ | verzweifelt | panik | preoccupat[oa] | disperat[oa]"""
_PLEASED = r"""life[ ]?saver | relie(?: f | ved ) | phew | brilliant | wonderful | fantastic | amazing | awesome | excellent | perfect | great | lovely | superb
    | love [ ] (?: it | this | that | you ) | (?: so | very | really | super ) [ ] (?: much | helpful | grateful | happy | kind ) | (?: much | lot | feel\w* ) [ ] better
    | appreciate\w* | (?: that | it ) [ ] (?: worked | works | fixed | did[ ]it | helps | was[ ]it ) | (?: works | working ) [ ] now | thanks [ ] a [ ] (?: lot | million | ton )
    | youre [ ] (?: the [ ] best | a [ ] (?: star | legend | genius ) ) | saved [ ] (?: me | my ) | made [ ] my [ ] day | yay | yes{2,} | legend | thank [ ] (?: god | goodness )
    | genial\w* | perfe[ct]\w+ | excelente | alivio | muchisimas | mil [ ] gracias | parfait | soulag\w+ | super | prima | wunderbar | erleichtert
    | klasse | otimo | maravilh\w+ | ottimo | sollievo | grazie [ ] mille | vielen [ ] dank | merci [ ] beaucoup | muchas [ ] gracias | muito [ ] obrigad[oa]"""

_FEELING = re.compile(
    rf"""\b (?: (?P<angry> {_ANGRY} ) | (?P<unhappy> {_UNHAPPY} )
              | (?P<distressed> {_DISTRESSED} ) | (?P<pleased> {_PLEASED} ) ) \b""",
    re.VERBOSE,
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|isnt|wasnt|dont|didnt|nothing|without|less|hardly|if|pas|nicht|nao|non) (?:\w+ ){0,2}$"
)
# "Make it sound angry" is about the text that is being written, and "I feel stupid" is no reproach.
_NOT_A_REPROACH = re.compile(
    r"\b(?:sound|sounds|seem|tone|make (?:it|him|her|them)|(?:he|she|they) (?:is|was|are|were|gets?)"
    r"|hes|shes|i feel|i felt|tell me|write|sorry|i was|add) (?:\w+ ){0,3}$"
)
_SHOUTING = re.compile(r"\b[A-Z]{2,} [A-Z]+ [A-Z]{2,}\b(?![_0-9])")
_SHOUTED_WORDS = re.compile(r"\b(?:THE|MY|YOU|NOT|IS|ME|IT|THIS|JUST|WANT|SAID)\b")
_EXASPERATION = re.compile(r"\?!|!\?|\?\?\?|[😡🤬😠😤🙄👎]")


def sentiment_shift(turns: Sequence[Turn]) -> SentimentShift:
    if len(turns) < 2:
        return "none"
    # A greeting shows no mood, so the start is the first turn that says anything.
    first = 1 if len(turns) > 2 and len(turns[0].said.split()) < 3 else 0
    start, end = _Mood(turns[first]), _Mood(turns[-1])
    # So is a closing "ok" or "bye": the mood that counts is the last one shown.
    for turn in reversed(turns[max(first + 1, len(turns) - 3) : -1]):
        if end.displeasure or end.pleasure:
            break
        end = _Mood(turn)
    if end.displeasure > end.pleasure or (end.displeasure >= 2 and end.pleasure < 3):
        rise = end.displeasure - start.displeasure
        return (
            "worse" if start.displeasure == 0 or (start.displeasure == 1 and rise > 0) else "none"
        )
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
                self.pleasure += 1
            elif feeling["distressed"]:
                self.distress += 1
            elif not _NOT_A_REPROACH.search(before):
                self.displeasure += 2 if feeling["angry"] else 1
        is_shouting = _SHOUTING.search(turn.typed) and _SHOUTED_WORDS.search(turn.typed)
        if not self.pleasure and (is_shouting or _EXASPERATION.search(turn.typed)):
            self.displeasure += 1
