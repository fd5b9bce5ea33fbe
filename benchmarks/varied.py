"""Any number of simulated conversations in the likeness of a set, no two of them the same.

uv run python -m benchmarks.varied SET.jsonl SIZE OUT.jsonl [--days DAYS]

Each is one of the set's with other names, numbers and codes. A message that the set has only once
also gets a typo or another word, so new messages stay about as common as they are in the set.
"""

import argparse
import json
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from importlib import import_module
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase

from spellchecker import SpellChecker

FIRST_DAY, DAYS = datetime(2026, 1, 1, tzinfo=UTC), 60
TYPO_SHARE, FOREIGN_WORD_SHARE = 0.04, 0.03  # of the changed words; foreign to the set
RETURNING_SHARE, OLD_MODEL_SHARE = 0.4, 0.7
LOCALES = ["en", "en_US", "en_IN", "en_NG", "es_MX", "de_DE", "fr_FR", "it_IT", "pl_PL", "pt_BR"]
ABOUT = [
    f'"agent": "{agent}", "tags": {{"plan": "{plan}", "channel": "{channel}"}}'
    for agent in ("support", "support", "orders", "billing")
    for plan in ("free", "free", "plus", "pro")
    for channel in ("web", "web", "app")
]
# These match in JSON text, and keep clear of its escapes and of years.
CODE = r"\b(?=[A-Z]*\d)[A-Z\d]{6,}\b|(?<!\\u)(?<!\d)(?!(?:19|20)\d\d\b)\d{3,}"
WORD = r"(?<= )[a-z]{2,}(?=[ ,.?!\"])"


@dataclass
class Template:
    """A conversation's messages as pieces of JSON, and the places of the pieces that may change."""

    pieces: list = field(default_factory=list)
    names: list = field(default_factory=list)  # place, which of the names, and its case
    codes: list = field(default_factory=list)
    words: list = field(default_factory=list)  # a list of places for each message to change


def varied(path, numbers, first_day=FIRST_DAY, days=DAYS):
    """Lines of JSON. A later range of `numbers` continues an earlier one, and its users return."""
    chats = [json.loads(line)["messages"] for line in path.read_bytes().splitlines()]
    prose = Counter(m["content"] for chat in chats for m in chat if _is_prose(m))
    given, family = _names("first_names"), _names("last_names")
    templates = [_template(chat, prose, given, family) for chat in chats]
    names, dice = (sorted(given), sorted(family)), Random(numbers.start)
    words = _words(prose, dice)
    step = timedelta(days) / len(numbers)
    for n in numbers:
        started_at = (first_day + step * (n - numbers.start)).isoformat(timespec="seconds")
        user = int(n * dice.random() ** 2) if dice.random() < RETURNING_SHARE else n
        model = "m-1" if n < OLD_MODEL_SHARE * numbers.stop else "m-2"
        resolved = "true" if dice.random() < (0.7 if model == "m-1" else 0.75) else "false"
        yield (
            f'{{"id": "c{n}", "started_at": "{started_at}", "user_id": "u{user}", '
            f'"model": "{model}", {dice.choice(ABOUT)}, "outcomes": {{"resolved": {resolved}}}, '
            f'"messages": [{_filled(dice.choice(templates), names, words, dice)}]}}\n'
        )


def write_varied(out, *arguments):
    with out.open("w", encoding="utf-8") as file:
        file.writelines(varied(*arguments))
    return out


def _is_prose(message):
    return message["role"] in ("user", "assistant") and isinstance(message.get("content"), str)


def _names(kind):
    providers = (import_module(f"faker.providers.person.{one}").Provider for one in LOCALES)
    return {name for one in providers for name in getattr(one, kind) if name.isalpha()}


def _words(prose, dice):
    """An endless draw. Square roots of the counts keep it from being mostly "the" and "you"."""
    own = Counter(re.findall(WORD, " ".join(prose)))
    foreign = {w: n for w, n in SpellChecker().word_frequency.items() if w.isalpha()}
    weights = []
    for counts, share in ((own, 1 - FOREIGN_WORD_SHARE), (foreign, FOREIGN_WORD_SHARE)):
        scale = share / sum(count**0.5 for count in counts.values())
        weights += [scale * count**0.5 for count in counts.values()]
    words, weights = [*own, *foreign], list(accumulate(weights))
    while True:
        yield from dice.choices(words, cum_weights=weights, k=10_000)


def _template(chat, prose, given, family):
    texts = [json.dumps({k: v for k, v in m.items() if k != "at"}) for m in chat]
    pairs = re.findall(r"\b(?=([A-Z][a-z]+) ([A-Z][a-z]+)\b)", " ".join(texts))
    people = [pair for pair in pairs if pair[0] in given or pair[0] in family]
    # Even numbers are given names, and odd ones family names.
    names = {name.lower(): n for n, name in enumerate(sum(dict.fromkeys(people), ()))}
    # One letter may stand beside a name, as in a username.
    name = rf"(?i:(?<![a-z\\][a-z])(?<!\\)(?:{'|'.join(names) or '$^'})(?![a-z]{{2}}))"
    template = Template()
    for message, text in zip(chat, texts, strict=True):
        pieces, words = re.split(f"({name}|{CODE}|{WORD})", text), []
        for place, piece in islice(enumerate(pieces, len(template.pieces)), 1, None, 2):
            if (number := names.get(piece.lower())) is not None:
                template.names.append((place, number, str.lower if piece.islower() else str))
            else:
                (words if piece.islower() else template.codes).append(place)
        if words and _is_prose(message) and prose[message["content"]] == 1:
            template.words.append(words)
        template.pieces += [*pieces, ", "]
    template.pieces.pop()
    return template


def _filled(template, names, words, dice):
    pieces, random, chosen = template.pieces.copy(), dice.random, {}
    for place, number, case in template.names:
        if number not in chosen:
            chosen[number] = dice.choice(names[number % 2])
        pieces[place] = case(chosen[number])
    # No digit becomes a zero, which cannot begin a number in JSON.
    digits, turn = str(dice.randrange(10**8, 10**9)).replace("0", "5"), dice.randrange(26)
    letters = ascii_uppercase[turn:] + ascii_uppercase[:turn]
    cipher = str.maketrans("123456789" + ascii_uppercase, digits + letters)
    for place in template.codes:
        pieces[place] = pieces[place].translate(cipher)
    for places in template.words:
        place = places[int(random() * len(places))]
        pieces[place] = _typo(pieces[place], dice) if random() < TYPO_SHARE else next(words)
    return "".join(pieces)


def _typo(word, dice):
    at = dice.randrange(len(word))
    return word[:at] + dice.choice(ascii_lowercase) + word[at + dice.randrange(2) :]


def variety(path, limit=20_000):
    with path.open(encoding="utf-8") as lines:
        chats = [json.loads(line)["messages"] for line in islice(lines, limit)]
    texts = [m["content"] for chat in chats for m in chat if isinstance(m.get("content"), str)]
    words = set(re.findall(r"\b[^\W\d_]+\b", " ".join(texts).lower()))
    return (
        f"{len(chats):,} conversations, {len(set(map(str, chats))):,} distinct; "
        f"{len(set(texts)) / len(texts):.0%} of messages distinct; {len(words):,} distinct words"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("like", type=Path)
    parser.add_argument("size", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--days", type=int, default=DAYS)
    options = parser.parse_args()
    write_varied(options.out, options.like, range(options.size), FIRST_DAY, options.days)
    print(f"The set: {variety(options.like)}\nThe first written: {variety(options.out)}")


if __name__ == "__main__":
    main()
