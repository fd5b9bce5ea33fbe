"""The places in a chat where a name is to be expected."""

import re

from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.labels import ANY_NAME
from pipeline.prepare.privacy.names.people import CLAUSE_END, NO_NAME, Cue, name_end
from pipeline.prepare.privacy.names.phrases import (
    BEGINNINGS,
    CUES,
    RELATION_WORDS,
    SIGN_OFF_WORDS,
    TITLE_WORDS,
)
from pipeline.prepare.privacy.transcript import BLANK, Transcript
from pipeline.prepare.privacy.vocabulary.words import WORD_NAMES

_CUES_AND_SIGN_OFFS = SIGN_OFF_WORDS.union(CUES)
_TITLE = rf"(?: (?: {'|'.join(sorted(TITLE_WORDS))} ) \b\.?[ ] ){{0,2}}"
_AFTER_CUE = re.compile(
    rf",?[ ]{{1,2}} (?: (?: is | called | again | so[ ]much ) ,?[ ] ){{0,2}} \*{{0,2}} {_TITLE}",
    re.VERBOSE,
)
_AFTER_TITLE = re.compile(rf"(?: \.[ ]? | [ ] ) {_TITLE}", re.VERBOSE)
_AFTER_SIGN_OFF = re.compile(
    rf"[,.!]?[ ]{{0,2}} (?: \r?\n[ ]{{0,8}} ){{1,3}} (?: [-~][ ]? )? {_TITLE}", re.VERBOSE
)
_AFTER_LABEL = re.compile(
    rf"""(?: [ ] (?: on | for | of | in ) (?: [ ](?: the | my | this | your ) )? [ ][a-z]{{2,12}}
           | [ ] (?: completo | complet | de[ ]famille ) )?
         (?P<link> (?: [ \t:=,"'*-]{{1,6}} | (?<=:)\n
                     | (?: is | s | was | are | es | ist | lautet | est | e | should[ ]be ) \b
                   ){{1,5}}+ ) {_TITLE}""",
    re.VERBOSE,
)
_STATES = re.compile(r"[:=a-z]")
_OWNER = re.compile(
    r"(?:\b(?:my|your|his|her|their|our|full|legal|customer|user|contact|passenger|patient"
    r"|guest|holder|mi|su|meine?[nmr]?|ihr|mon|ma|votre|meu|minha|seu|mio|mia|suo)"
    r"[ _]|'s )$"
)
_ANSWER_START = re.compile(
    rf"""(?: [\s\1,.:;!"'*/()-]{{1,80}}
           | (?: yes | yeah | yep | sure | ok | okay | of[ ]course | hi | hello | oh | it'?s
               | it[ ]is | i'?m | i[ ]am | this[ ]is | that'?s | that[ ]would[ ]be | under | and
               | put[ ]it | (?: it[ ] )? (?: should | would | might | will ) [ ]be | i[ ]think
               | probably | maybe | try | either | just | um+ | uh+ | that[ ]is | it'?ll[ ]be
               | thing | my | name | is | sorry | thanks | certainly | claro | si | sim | soy | sou
               | es | ja | oui | c'est | certo | sono ) \b
         ){{0,10}}+ {_TITLE}""",
    re.VERBOSE,
)
_NEXT_ITEM = re.compile(r"(?:[,;\n\1]|\band\b|[0-9] )[ \1]{0,80}+")
_LIST_GAP = re.compile(r",? (?:and|&|y|und|et|e) |/")
_LINE_START = re.compile(
    r"(?:\n[-~] ?|\n\n|[.!?] [-~]{1,2} ?|(?<=[a-z.!]) x[xo]{0,3} |[.!] (?:from|love) )"
    r"(?=[^\n\0]{2,40}\s{0,3}\0)"
)
_BEFORE_SIGNATURE = ("\n", " -", " ~", " x", ". from ", "! from ", ". love ", "! love ")
_MAY_BE_SIGNED = re.compile(r"\n| [-~x]|[.!] [FfLl]")
_SELF_INTRODUCTION = re.compile(r"\b(?:hi|hello|hey|there)[,.!]? $")
_CALLER = re.compile(r"(?:[^\W\d_]{2,30} ){1,3}(?:from|here|speaking|calling)\b")
_SPEAKING = re.compile(
    r"(?:(?:hi|hello|hey)[,.!]? )?(?=(?:[\w-]{2,30} ){1,3}(?:here|speaking)(?:[,.!\n\0]| from))"
)
_LAST_AFTER_COMMA = re.compile(r", (?=[A-ZÀ-Þ][^\s,]{1,29}[.,!?:])")
_ADDRESSING = re.compile(
    r"(?:you|news|problem|worries|course|sure|certainly|absolutely|done|great|okay|alright|that"
    r"|understood|today|now|it|set|help|luck|day|care|wait|patience|[a-z]{3}ed|way|^\w{2,12})$"
)
_BEFORE_DETAIL = re.compile(
    r"""[ ,;:<("|\t-]{1,4}(?:(?:at|on|born|dob|tel|email|nee? le|geb\.?)[ :]{1,2})?$"""
)
_WORD_START = re.compile(r"(?<![\w'-])[^\W\d_]")
_OPENS_CLAUSE = re.compile(r"(?:^|[\n,:?]|\bit'?s) ?$")
_PLACE_BEFORE = re.compile(r"\bin $")
_DETAILS = (
    Kind.EMAIL,
    Kind.PHONE,
    Kind.CARD,
    Kind.IBAN,
    Kind.GOV_ID,
    Kind.BIRTH_DATE,
    Kind.ADDRESS,
    Kind.NUMBER,
)


def find_names(transcript: Transcript) -> None:
    reader = _Reader(transcript)
    reader.read_labelled()
    for start, end, kinds in transcript.answers:
        if Kind.PERSON in kinds:
            reader.read_answer(start, end)
    reader.read_cued()
    reader.read_speakers()
    reader.read_signatures()
    reader.read_addressees()
    reader.read_beside_details()


class _Reader:
    def __init__(self, transcript: Transcript) -> None:
        self.label_starts = {
            label.start for label in transcript.labels if label.phrase not in WORD_NAMES
        }
        self.transcript = transcript
        self.text = transcript.unclaimed()

    def end_of_name(self, start: int, cue: Cue) -> int | None:
        if self.text[start : start + 12].partition(" ")[0] in NO_NAME:
            return None  # "thanks for", "I'm not": most cues end here
        if start in self.label_starts or (
            start in self.transcript.well_known and cue <= Cue.LIKELY
        ):
            return None
        if self.transcript.is_in_another_language(start) and cue < Cue.ANSWER:
            is_titled = cue is Cue.STRONG and self.transcript.text[start].isupper()
            if not is_titled:
                return None  # elsewhere.py asks for more than an unknown word
        return name_end(self.transcript.text, self.text, start, cue)

    def read(self, start: int, cue: Cue) -> None:
        """Claim the name at `start`, and a second one joined to it by "and"."""
        end = self.end_of_name(start, cue)
        if end is not None:
            self.claim_with_second(start, end)

    def claim_with_second(self, start: int, end: int) -> None:
        self.transcript.claim(start, end, Kind.PERSON)
        gap = _LIST_GAP.match(self.text, end)
        if gap and (second := self.end_of_name(gap.end(), Cue.FAINT)):
            self.transcript.claim(gap.end(), second, Kind.PERSON)

    def read_labelled(self) -> None:
        person = Kind.PERSON
        for label in self.transcript.labels:
            gap = _AFTER_LABEL.match(self.text, label.end) if label.kind is person else None
            if gap is None:
                continue
            link = gap["link"]
            is_code = "=" in link or link[0] in "\"'"  # where most names are of things
            if not label.sure or "," in link:  # a comma lists labels: "name, email and phone"
                if label.sure and _OWNER.search(self.transcript.before(label.start)):
                    self.read(gap.end(), Cue.LIKELY)
                if ":" in link and label.phrase not in ANY_NAME:
                    self.read_last_words(gap.end(), Cue.LIKELY, ends="\n\0,")
            elif label.phrase not in ANY_NAME or _OWNER.search(self.transcript.before(label.start)):
                is_stated = _STATES.search(link) or label.phrase in ("lastname", "surname")
                self.read(gap.end(), Cue.STATED if is_stated else Cue.STRONG)
            elif not is_code and self.transcript.passage_at(label.start).role != "assistant":
                self.read(gap.end(), Cue.ANSWER if _STATES.search(link) else Cue.LIKELY)

    def read_answer(self, start: int, end: int) -> None:
        lead = _ANSWER_START.match(self.text, start, end)
        first = lead.end() if lead else start
        is_short = len(self.text[first:end].replace(BLANK, " ").split()) <= 4
        name = self.end_of_name(first, Cue.ANSWER)
        if name and (CLAUSE_END.match(self.text, name) or " " in self.text[first:name] or is_short):
            self.claim_with_second(first, name)
        if is_short:
            for item in _NEXT_ITEM.finditer(self.text, first, min(end, first + 300)):
                self.read(item.end(), Cue.STRONG)

    def read_cued(self) -> None:
        for phrase, start, end in self.transcript.phrases(BEGINNINGS, 3, _CUES_AND_SIGN_OFFS):
            if phrase in SIGN_OFF_WORDS and (gap := _AFTER_SIGN_OFF.match(self.text, end)):
                self.read_last_words(gap.end(), Cue.STRONG, ends="\r\n\0,")
            cue = CUES.get(phrase)
            if cue is None and phrase != "best" and self.text.startswith(",", end):
                cue = Cue.LIKELY  # a sign-off
            if cue is None or start in self.transcript.well_known:
                continue
            gap = (_AFTER_TITLE if phrase in TITLE_WORDS else _AFTER_CUE).match(self.text, end)
            if gap is None:
                continue
            if phrase in TITLE_WORDS:
                cue = self.title_cue(phrase, start)
            elif phrase in RELATION_WORDS and not _OWNER.search(self.transcript.before(start, 8)):
                continue
            elif phrase in RELATION_WORDS and gap[0] in (" ", ", "):
                cue = Cue.STRONG
            elif phrase == "thisis":
                is_greeting = _SELF_INTRODUCTION.search(self.transcript.before(start, 8))
                is_caller = _CALLER.match(self.text, gap.end())
                cue = Cue.STRONG if is_greeting or is_caller else Cue.LIKELY
            if cue:
                self.read(gap.end(), cue)

    def title_cue(self, title: str, start: int) -> Cue | None:
        typed = self.transcript.text[start : start + len(title)]
        after_number = self.transcript.before(start, 2).strip().isdigit()
        if typed in ("MS", "DR", "miss", "SIG", "sig") or after_number:
            return None  # "MS Word", "20 ms", "I miss Paris"
        return Cue.STATED if title in ("mr", "mrs", "ms", "herr", "frau") else Cue.STRONG

    def read_last_words(self, start: int, cue: Cue, ends: str) -> None:
        end = self.end_of_name(start, cue)
        if end and self.text[end : end + 3].lstrip(" .")[:1] in ends:
            self.transcript.claim(start, end, Kind.PERSON)

    def read_addressees(self) -> None:
        """The assistant using a name that it was never told here: "All set, Ann!"."""
        transcript = self.transcript
        for comma in _LAST_AFTER_COMMA.finditer(transcript.text):
            is_assistant = transcript.passage_at(comma.end()).role == "assistant"
            if is_assistant and _ADDRESSING.search(transcript.before(comma.start(), 13)):
                self.read(comma.end(), Cue.LIKELY)

    def read_speakers(self) -> None:
        """A name at the start of a message: "Ann here"."""
        transcript = self.transcript
        mentions = transcript.occurrences({"here", "speaking"})
        for index in sorted({transcript.index_at(start) for _, start, _ in mentions}):
            if lead := _SPEAKING.match(self.text, transcript.starts[index]):
                self.read(lead.end(), Cue.STRONG)

    def read_signatures(self) -> None:
        """A user's name alone at the end of a message."""
        transcript = self.transcript
        if not any(map(self.text.__contains__, _BEFORE_SIGNATURE)):
            return
        for passage, end in zip(transcript.passages, transcript.starts[1:], strict=True):
            if passage.role == "user" and _MAY_BE_SIGNED.search(passage.text[-50:]):
                start = end - 1 - min(len(passage.text), 50)
                for line in _LINE_START.finditer(self.text, start, end):
                    cue = Cue.STRONG if line[0].endswith(("from ", "love ")) else Cue.LIKELY
                    self.read_last_words(line.end(), cue, ends="\0")

    def read_beside_details(self) -> None:
        """A name written next to an email, a phone number or the like."""
        for start, end, kind in list(self.transcript.findings):
            if kind not in _DETAILS:
                continue
            if gap := _BEFORE_DETAIL.search(self.text, max(0, start - 12), start):
                self.read_back(gap.start())
            if kind is not Kind.ADDRESS and (gap := _AFTER_CUE.match(self.text, end)):
                self.read_last_words(gap.end(), Cue.FAINT, ends="\n\0\1,")

    def read_back(self, end: int) -> None:
        """Claim a full name that ends at `end`."""
        first = end - len(self.transcript.before(end))
        if (
            not self.text[end - 1 : end].isalpha()
            or self.text[first:end].rpartition(" ")[2] in NO_NAME
        ):
            return
        for word in _WORD_START.finditer(self.text, first, self.text.rfind(" ", first, end)):
            start, before = word.start(), self.transcript.before(word.start(), 8)
            if _PLACE_BEFORE.search(before):
                continue
            cue = Cue.STRONG if _OPENS_CLAUSE.search(before) else Cue.FAINT
            if self.end_of_name(start, cue) == end:
                self.transcript.claim(start, end, Kind.PERSON)
                return
