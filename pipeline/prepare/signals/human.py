"""Whether the user asked to deal with a person."""

import re
from collections.abc import Sequence

from pipeline.prepare.signals.turns import Turn

_STAFF = r"""(?: humans? | agent | representative | rep | operator | supervisor | manager | advis[eo]r
    | specialist | (?: real | live | actual | proper ) [ ] (?: person | people | support )
    | team[ ]lead | (?: member[ ]of[ ](?: your[ ] | the[ ] )? )? staff | customer[ ](?: service | care | support ) )"""
_PERSON = rf"""(?: {_STAFF} | person | some(?: one | body ) | any(?: one | body ) | colleagues?
    | employee | boss | superior | whoever | higher[ ]ups? | receptionist | pharmacist | nurse | technician
    | (?: support | sales | billing | fraud | retention ) (?: [ ]team )? | team | department | front[ ]desk ) \b"""
_FEW_WORDS = r"(?: (?! my \b | about \b ) [a-z]+ [ ] ){0,3}?"

_REQUEST = re.compile(
    rf"""\b (?:
        (?: speak | talk | chat | word | deal | get[ ]through ) (?: [ ] (?: directly | this[ ]through ) )?
            [ ] (?: to | with | w/? | 2 ) [ ] {_FEW_WORDS} {_PERSON}
      | (?: transfer | connect | put | pass | hand | switch | forward | route ) [ ] (?: me | us | this(?:[ ]chat)? )
            (?: [ ] (?: through | thru ) \b | (?: [ ] (?: over | on | off | in[ ]touch ) )?
                [ ] (?: to | with ) [ ] {_FEW_WORDS} {_PERSON} )
      | transfer [ ] me (?= [ ]? (?: [.,!?\n] | $ | please | now ) ) | be [ ] transferred [ ] to [ ] {_FEW_WORDS} {_PERSON}
      | get [ ] your [ ] (?: manager | supervisor ) | (?: get | give | find ) [ ] me [ ] {_FEW_WORDS} (?: {_STAFF} | person | some(?: one | body ) ) \b (?! [ ](?: name | number ) )
      | (?: want | need | like | prefer | get | have | reach | demand | request | requesting | for | gimme ) [ ]
            (?: an? [ ] | your [ ] ) (?: (?: real | live | actual ) [ ] )? (?: {_STAFF} | person )
            (?= [ ]? (?: [.,!?\n] | $ ) | [ ] (?: to | please | pls | now | being | agent | on | who | not | here | asap | instead | look ) \b )
      | (?: escalate | refer ) [ ] {_FEW_WORDS} to [ ] {_FEW_WORDS} {_PERSON} | (?: please | you | (?: want | like ) [ ] to ) [ ] escalate
      | {_PERSON} [^.?!\n]{{0,40}}? [ ] (?: (?: call | ring | phone | contact ) [ ] me | give [ ] me [ ] a [ ] (?: call | ring )
            | (?: i [ ] (?: can | could | might | may ) | to ) [ ] (?: speak | talk | chat | have[ ]a[ ]word ) \b
            | (?: can[ ] | could[ ] | to[ ] )? take [ ] over \b )
      | (?: request | want | like | need | get | arrange | schedule ) [ ] a [ ] (?: call[ -]?back | phone[ ]call )
      | (?: can | could | is ) [ ] an? [ ] (?: humans? | (?: real | live | actual ) [ ] (?: person | agent | human ) | member[ ]of[ ](?: staff | your[ ]team ) )
            [ ] (?: available | there | around | please | look | help | review | check ) \b
      | (?: is [ ] there | are [ ] there ) [ ] (?: an? | any ) [ ] (?: (?: real | live | actual ) [ ] )? (?: {_STAFF} | person ) \b
      | (?: hablar | comunicar\w* | pas[ae]\w* | falar | parlare | ponme ) [ ] (?: con | com | para ) [ ] {_FEW_WORDS}
            (?: person?a | pessoa | agente | atendente | h?umano | operador\w* | operatore | asesor\w* | alguien | alguem
              | qualcuno | supervisor | gerente | responsa\w+ | encargado | representante )
      | (?: parler [ ] (?: a | avec ) | passez[ -]moi | relation [ ] avec ) [ ] {_FEW_WORDS}
            (?: conseill\w+ | humain | agent | personne | quelquun | responsable | operateur )
      | (?: mitarbeiter\w* | menschen | berater\w* | jemandem | vorgesetzten | person | kundendienst )
            [ ] {_FEW_WORDS} (?: sprechen | reden | verbinden | verbunden ) | verbinden [ ] sie [ ] mich
      | (?: quiero | necesito | quero | preciso[ ]de | voglio | passami | mi[ ]passi | veux ) [ ] u[nm][ao]? [ ]
            (?: humano | humain | atendente | agente | operator\w | operador | conseiller | persona[ ]real )
    )""",
    re.VERBOSE,
)
# A sentence that is nothing but the word: "agent", "real person pls".
_BARE_REQUEST = re.compile(
    rf"""(?: ^ | [.,!?\n] ) [ ]? (?: (?: just | an? | real | live | human | please | ok | no ) [ ] ){{0,3}}
         (?: (?: {_STAFF} | person | agente | atendente | humano | operatore | conseiller | mitarbeiter ) [ ]? ){{1,4}}
         (?: ,? [ ]? (?: please | pls | plz | now | por[ ]favor | bitte ) ){{0,2}} [ ]? (?: [.!?\n] | $ )""",
    re.VERBOSE,
)
# The words before a request that make it a refusal, a report or someone else's wish.
_NOT_ASKING = re.compile(
    r"""(?: \b (?: (?: dont | do[ ]not | didnt | wont ) (?: [ ] really )? (?: [ ] (?: want | need | have | wish ) )?
                 | no[ ]need | rather[ ]not | prefer[ ]not | without | instead[ ]of | avoid | never | no[ ](?: quiero | necesito )
                 | nao[ ](?: quero | preciso ) | pas | told[ ]me | had[ ]a | i[ ]did | ill | i[ ]will | should[ ]i | how[ ]to
                 | (?: he | she | they | customers? | users? ) [ ] (?: \w+[ ] )? (?: wants? | needs? | asks? | can ) )
            (?: [ ](?: you | having ) )? (?: [ ](?: to | for ) )? [ ] ) $""",
    re.VERBOSE,
)
_HINTS = re.compile(
    r"human|agent|rep\b|repres|opera[td]|superi?[vo]|manager|advis|special|person|people|lead|staff|member"
    r"|customer|some(?:one|body)|any(?:one|body)|colleag|whoever|speak|talk|transfer|connect"
    r"|escalat|call|through|thru|touch|habl|falar|parl|pas[ase]|atendente|umano|humain|conseill"
    r"|sprechen|reden|verb[iu]nd|mitarbeiter|ring me|chat"
)
_ASKS_FOR_A_ROLE = re.compile(r"\b(?:role|job|title|position|occupation|who)\b[^?]{0,60}\?")


def asked_for_human(turns: Sequence[Turn]) -> bool:
    question = ""
    for turn in turns:
        if _HINTS.search(turn.said) and (
            _asks_in_words(turn.said)
            or (_BARE_REQUEST.search(turn.said) and not _ASKS_FOR_A_ROLE.search(question))
        ):
            return True
        question = turn.reply
    return False


def _asks_in_words(said: str) -> bool:
    return any(
        not _NOT_ASKING.search(said, max(0, request.start() - 40), request.start())
        for request in _REQUEST.finditer(said)
    )
