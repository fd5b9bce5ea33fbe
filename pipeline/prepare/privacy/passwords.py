"""Passwords that the rules for labels miss: everyday words, and strong ones with no label."""

import re

from pipeline.prepare.privacy.cues import value_start
from pipeline.prepare.privacy.folding import WORD
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.transcript import Transcript
from pipeline.prepare.privacy.vocabulary.lexicon import Spelling, spelling_of
from pipeline.prepare.privacy.vocabulary.usage import usage_of
from pipeline.prepare.privacy.vocabulary.words import FUNCTION_WORDS, is_ordinary, word_set

# What people say about a password, where they could also have said the password.
_REMARKS = word_set("""
    wrong incorrect invalid correct right fine good bad weak strong long short secure safe simple
    easy hard old new different blank empty unknown gone lost forgot forgotten broken stolen case
    sensitive reset change set valid secret private optional mandatory necessary due ready active
    temporary random unique complex hidden visible sent one two three four six eight characters
    digits letters idea clue remember know works work help useless rubbish stuck null true false
    string password pin code key token important done worth shown written kept given found known
    hmm hmmm falsch incorrecta incorreta errata""")
_TRYING = word_set("changed reset tried typed typing entered entering")
_DISCOUNTS = word_set("promo coupon discount voucher checkout")
_VERB_OR_ADVERB = re.compile(r".{2,}(?:ed|ing|ly)$")
_STATED = re.compile(r""" ?(?:is|was|its|it's|it is|:|es|ist|lautet|est|e)[ :]{1,2}$""")
_LOOSE_LINK = re.compile(r"(?: [a-z']{1,12}){1,4}? (?:is|was) |,? ")  # "… she'll give is"
_QUOTED = re.compile(r"""(?<=")[^"\n\0\1]{3,60}(?=")|(?<=')[^'\n\0\1]{3,60}(?=')""")
_WORDS = re.compile(r"[a-z]{2,24}(?:[ _-][a-z0-9]{1,24}){0,23}\b")
_ENDS = re.compile(r"[.,!;)]?(?:[\n\0]|$)|[.,!;] | (?:and|but|if|btw|lol|is|i|can|so|which)\b")
_TRIED = re.compile(r"\b(?:it to|used|tried|typed|typing|key is) ([a-z]{7,30})\b")
_STRONG_PASSWORD = re.compile(
    r"(?<![^\s\0:(])(?=[^\s\0]{8,32}(?:[\s\0]|$))(?=[^\s\0]*[0-9])(?=[^\s\0]*[a-z]{2})"
    r"[A-Za-z][A-Za-z0-9]*+(?:[!@#$%&*][A-Za-z0-9]++)++[!@#$%&*]*+(?![^\s\0.,)])(?!\.\w)"
)
_SYMBOL_IN_WORD = re.compile(r"[!#$%&*@](?<=\w.)\w")
_TRIED_WITH_DIGITS = re.compile(
    r"\b(?:it to|tried|typed|typing|entered|entering) ([a-z]{4,20}[0-9]{2,4}[!#$%&*]*)(?![\w@-])"
)
_WORD_THEN_DIGITS = re.compile(r"[0-9](?<=[a-z]{4}.)[0-9]")  # found far sooner than the above
_PARTS_OF_A_PASSWORD = [re.compile(p) for p in ("[a-z]", "[A-Z]", "[0-9]", "^[^/=@]+$")]
# A discount's or an error's code is in capitals.
_MIXED_CODE = re.compile(
    r"(?: is)? (?=\S{0,24}[0-9])([A-Za-z][a-z]{2,16}(?:-\w{2,16}){1,4})(?![\w-])"
)
_LEAD = re.compile(r"(?:(?:ok|yes|sure|it's|its|it is|i think)\b[, ]{1,2}){0,3}")


def find_worded_passwords(transcript: Transcript) -> None:
    text, secret = transcript.unclaimed(), Kind.SECRET
    for label in transcript.labels:
        if label.kind is not secret or transcript.passage_at(label.start).role != "user":
            continue
        start = value_start(text, label)
        for tried in _TRIED.finditer(text, max(0, label.start - 60), label.end + 60):
            is_made_up = spelling_of(tried[1]) is Spelling.UNKNOWN
            if is_made_up and (label.sure or tried.start(1) == start):
                transcript.claim(*tried.span(1), Kind.SECRET)
        if not (label.sure or label.phrase in ("pw", "pass")):
            continue
        if text[label.end] == " " and (quoted := _QUOTED.match(text, start)):
            if "=" not in text[label.end : start] and _could_be_secret(quoted[0].split()[:1]):
                transcript.claim(*quoted.span(), Kind.SECRET)
        elif _STATED.search(text, label.end, start):
            _claim_words(transcript, text, start)
        elif link := _LOOSE_LINK.match(text, label.end):
            _claim_rare_word(transcript, text, link.end())
    for _, _, end in transcript.occurrences({"code"}):
        code = _MIXED_CODE.match(transcript.text, end)
        if code and not transcript.is_technical:
            transcript.claim(*code.span(1), Kind.SECRET)
    may_have_tried = not _TRYING.isdisjoint(transcript.vocabulary)
    if (
        may_have_tried
        and _DISCOUNTS.isdisjoint(transcript.vocabulary)
        and _WORD_THEN_DIGITS.search(text)
    ):
        for tried in _TRIED_WITH_DIGITS.finditer(text, 0, transcript.end_of_prose):
            if not transcript.text[slice(*tried.span(1))].isupper():
                transcript.claim(*tried.span(1), Kind.SECRET)
    for start, end, kinds in transcript.answers:
        is_short = kinds == [secret] and end - start <= 40
        if is_short and transcript.before(start - 1, 60).rstrip().endswith("?"):
            lead = _LEAD.match(text, start)
            _claim_words(transcript, text, lead.end() if lead else start)


def find_strong_passwords(transcript: Transcript) -> None:
    """Letters, digits and symbols in one word, which a user has little other reason to type."""
    for symbol in _SYMBOL_IN_WORD.finditer(transcript.unclaimed()):
        at = symbol.start()
        passage = transcript.passage_at(at)
        if passage.path and 8 <= len(passage.text) <= 40 and _is_random(passage.text):
            start = transcript.starts[transcript.index_at(at)]
            transcript.claim(start, start + len(passage.text), Kind.SECRET)
        elif passage.role == "user":
            password = _STRONG_PASSWORD.search(transcript.text, max(0, at - 32), at + 34)
            if password and password.start() < at < password.end():
                transcript.claim(*password.span(), Kind.SECRET)


def _is_random(value: str) -> bool:
    return all(part.search(value) for part in _PARTS_OF_A_PASSWORD) and " " not in value


def _claim_words(transcript: Transcript, text: str, start: int) -> None:
    """Claim the words up to the end of the clause, unless they read as a remark."""
    run = _WORDS.match(text, start)
    words: list[str] = []
    for word in run[0].split() if run else ():
        if word in FUNCTION_WORDS:
            break
        words.append(word)
    end = start + len(" ".join(words))
    if words and _ENDS.match(text, end) and (len(words) >= 3 or len(words[0]) >= 3):
        # "correct horse battery" begins like a remark, but none goes on like that.
        is_phrase = len(words) >= 8 or (len(words) >= 3 and _could_be_secret(words[1:]))
        if is_phrase or _could_be_secret(words):
            transcript.claim(start, end, Kind.SECRET)


def _claim_rare_word(transcript: Transcript, text: str, start: int) -> None:
    word = WORD.match(text, start)
    if word and word[0].isalpha() and _ENDS.match(text, word.end()):
        is_rare = usage_of(word[0]).rarity >= 2 or transcript.text[start].isupper()
        is_plain = is_ordinary(word[0]) or spelling_of(word[0]) is Spelling.THING
        if transcript.is_english and is_rare and not is_plain and _could_be_secret([word[0]]):
            transcript.claim(*word.span(), Kind.SECRET)


def _could_be_secret(words: list[str]) -> bool:
    return bool(words) and not any(w in _REMARKS or _VERB_OR_ADVERB.match(w) for w in words)
