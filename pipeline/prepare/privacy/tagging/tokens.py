"""A passage cut into words, codes, dates and signs, and which of them could be personal."""

import re
from functools import lru_cache
from itertools import accumulate

from pipeline.prepare.privacy.dates import DATE
from pipeline.prepare.privacy.folding import UNSPACED, WORD, fold, normalise
from pipeline.prepare.privacy.numbers import PUBLIC_CODE
from pipeline.prepare.privacy.transcript import BLANK, Passage, Transcript
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, is_in_dictionary, spelling_of
from pipeline.prepare.privacy.vocabulary.usage import usage_of
from pipeline.prepare.privacy.vocabulary.words import GIVEN_WORDS, WORD_NAMES, word_set

_PIECE = rf"[^\W{UNSPACED}]+"
_TOKEN = re.compile(
    rf"""(?! [ \t\r] ) (
         [a-z]++ (?= [ ,][^0-9] | [?)\n] | $ ) | \x01+ | [^\w']
       | (?= [0-9] | [a-z]{{3,9}}\.?[ ][0-9] ) {DATE}
       | [0-9]{{1,3}} (?: ,[0-9]{{3}} )+ (?: \.[0-9]+ )? \b
       | [0-9]{{2,6}} (?: [ ][0-9]{{2,8}} \b (?! [.,:/][0-9] ) ){{1,6}}
       | (?: o' )? {_PIECE}
         (?: (?: [.-] | (?<=[0-9])[/:] | /(?=[0-9]) | [!\#$%&*]{{1,2}} ) {_PIECE} )*+
       | ' (?: s | t | m | d | ll | ve | re ) \b | . )""",
    re.VERBOSE,
)
_JOINT = re.compile(r"[_.](?<=\w.)\w")
_NO_ID = re.compile(
    r"""[0-9]{1,3} (?: ,[0-9]{3} )+ | [0-9,]+ (?: \.[0-9]+ )+ (?<! [0-9]{3}\.[0-9]{3} )
      | v [0-9]{1,3} (?: \.[0-9]+ )+ | [0-9]{1,4} (?: \*[0-9]{1,4} )+
      | [0-9]{4} (?: ml | mm | cm | km | kg | mg | [mg]b | mah | rpm | px )
      | [0-9]{1,2}00 | [0-9]{1,3} [a-z]{1,3} (?: /[0-9][a-z] )* | [0-9]{1,2} [ ] [a-z]{3,9}
      | [a-z]{3,9} \.? [ ] [0-9]{1,2}
      | [0-9]{1,2} (?: :[0-9]{2} ){2}
      | [0-9]{1,2} (?: [:.h][0-9]{2} )? (?: [ap]m | - [a-z0-9]{1,6} )?""",
    re.VERBOSE,
)
_CODE = re.compile(r"[0-9_]|^[a-z]+\.[a-z]+$")
_DIGIT_SOON = re.compile(r"[a-z]{0,6}\W?[0-9]")
# Half of all candidates would be these, in "I will" and "don't".
_VERBS = word_set("will may hope don")
_A_FUNCTION = re.compile(
    r"""(?: get | set | list | create | update | delete | cancel | refund | search | check | find
    | fetch | send | issue | add | remove | read | write | book | lookup | transfer | reset | change
    ) (?: _[a-z]+ )+""",
    re.VERBOSE,
)
_AS_A_VERB = re.compile(
    r"(?<=\bi )|(?<=\b(?:we|it) )|(?<=\b(?:how|you) )|(?<=\b(?:they|that|this|when|what) )"
    r"|(?<=\breally )hope|(?:may|will) (?:i|my|your|they|there|have)\b"
    r"|\w+(?:'t| (?:you|we|it|be|not|this|that)\b)"
)
_A_NOUN = re.compile(r"(?<=\ba )|(?<=\bmy )|(?<=\bthe )|(?<=\byour )")
LONGEST = 48  # a longer token is a key or a hash, which shapes.py judges
_LONG_MESSAGE = 300
_PLAIN, _SLIGHT, _CLEAR, _NAME = range(4)  # how odd a token is; a _NAME has a capital


def tokens_of(transcript: Transcript, index: int) -> tuple[list[str], list[int], list[int]]:
    """The folded tokens, their starts and their ends. What the rules have found is one blank."""
    start, end = transcript.starts[index], transcript.starts[index + 1] - 1
    gaps_and_tokens = _TOKEN.split(transcript.unclaimed()[start:end])
    edges = list(accumulate(map(len, gaps_and_tokens), initial=start))
    return gaps_and_tokens[1::2], edges[1:-1:2], edges[2::2]


def passages_to_read(transcript: Transcript, settled: set[str]) -> list[int]:
    """Those with an odd word that is not `settled`. Most have none, and need no cutting up."""
    text = transcript.unclaimed()
    odd = transcript.unusual | {word for word in transcript.with_digits if len(word) > 2}
    places = [(start, end) for _, start, end in transcript.occurrences(odd - settled)]
    joints = _JOINT.finditer(text, 0, transcript.end_of_prose)
    places += [(joint.start() - 1, joint.end()) for joint in joints]
    indices = set()
    for start, end in places:
        if text[start] == BLANK or start in transcript.well_known:
            continue
        index = transcript.index_at(start)
        if index not in indices and is_candidate(transcript, index, start, end):
            indices.add(index)
    return sorted(indices)


def is_candidate(transcript: Transcript, index: int, start: int, end: int) -> bool:
    typed, passage = transcript.text[start:end][: LONGEST + 1], transcript.passages[index]
    is_typed_by_hand = passage.role in ("user", "note")
    least = _SLIGHT if is_typed_by_hand else _least_oddness(passage, typed)
    if (least == _NAME and not typed[0].isupper()) or _oddness(typed) < least:
        return False
    if typed.lower() in _VERBS and _AS_A_VERB.match(transcript.folded, start):
        return False
    if "_" in typed and _A_FUNCTION.fullmatch(typed):
        return False
    if transcript.is_in_another_language(start) and not _CODE.search(typed):
        return False
    if transcript.text.startswith(("'è", "’è"), end):
        return False  # "dov'è"
    if typed.islower() and is_in_dictionary(typed):
        # Assistants and tools give a name its capital.
        is_careful = not is_typed_by_hand and " " in passage.text and typed not in GIVEN_NAMES
        return not (is_careful or _A_NOUN.match(transcript.folded, start))  # "my brewer"
    return True


def _least_oddness(passage: Passage, typed: str) -> int:
    """In JSON and in long answers most odd words are jargon, so there it takes more."""
    if len(passage.text) > _LONG_MESSAGE:
        return _NAME
    if passage.role == "data" and " " not in passage.text and not typed.isalpha():
        # A field in capitals and digits is judged by its key, in codes.py.
        return _CLEAR if passage.path and typed != typed.upper() else _NAME
    return _CLEAR


@lru_cache(maxsize=65_536)
def _oddness(typed: str) -> int:
    word = fold(typed)
    if not 2 <= len(word) <= LONGEST or _NO_ID.fullmatch(word) or word[0] == "'":
        return _PLAIN
    if not word.replace("-", "").replace("'", "").isalpha():
        if PUBLIC_CODE.match(word) and _DIGIT_SOON.match(word):
            return _PLAIN
        return _CLEAR if len(word) > 4 else _SLIGHT
    spelling, usage = max(map(spelling_of, WORD.findall(word))), usage_of(normalise(word))
    is_name = spelling >= Spelling.SURNAME or usage.personal >= 3
    if is_name and spelling > Spelling.THING and typed[0].isupper():
        return _SLIGHT if typed.isupper() and len(word) <= 4 else _NAME
    if word in WORD_NAMES and word not in GIVEN_WORDS and typed.islower():
        return _PLAIN  # "brown" is a surname only after a given name
    is_word = word not in GIVEN_WORDS and usage.sort == "word" and usage.personal == 0
    if spelling <= Spelling.THING or (is_word and not is_name and typed.islower()):
        return _PLAIN
    is_unlikely = is_word or (typed.islower() and spelling < Spelling.UNKNOWN)
    is_acronym = typed.isupper() and len(word) <= 4
    return _SLIGHT if is_unlikely or is_acronym else _CLEAR
