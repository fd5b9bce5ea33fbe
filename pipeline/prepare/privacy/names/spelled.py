"""Names in the forms that call centres and airlines use."""

import re

from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, spelling_of
from pipeline.prepare.privacy.vocabulary.words import word_set

_SPELLING = word_set("spell spelled spelt spelling surname")
_LETTER_BY_LETTER = re.compile(r"(?<![\w'-])[a-z]([ -])[a-z](?:\1[a-z]){2,30}\b(?!')")
_TITLES = word_set("mr mrs ms miss mstr")
_ON_A_TICKET = re.compile(r"\b[A-Z]{2,30}/[A-Z]{2,30}(?: [A-Z]{2,30})?(?= (?:MRS?|MS|MISS|MSTR)\b)")


def find_spelled_names(transcript: Transcript) -> None:
    if not _SPELLING.isdisjoint(transcript.vocabulary):
        for letters in _LETTER_BY_LETTER.finditer(transcript.unclaimed()):
            if spelling_of(normalise(letters[0])) >= Spelling.UNKNOWN:
                transcript.claim(*letters.span(), Kind.PERSON)
    if not _TITLES.isdisjoint(transcript.vocabulary) and "/" in transcript.text:
        for name in _ON_A_TICKET.finditer(transcript.text):
            transcript.claim(*name.span(), Kind.PERSON)
