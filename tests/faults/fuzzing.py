"""Damages a good export of each format at random, and reads it as a run would."""

import json
import random
import zipfile
from contextlib import suppress
from copy import deepcopy

from pipeline.ingest.sources import find_sources
from pipeline.ingest.stream import read_sources
from pipeline.ingest.tables.ratings import read_intent_rows, read_rating_rows
from pipeline.ingest.tables.surveys import read_survey_rows
from pipeline.judge.library import known_metrics
from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.prepared import Raw
from pipeline.model.progress import no_progress
from pipeline.model.settings import parse_settings
from pipeline.prepare.batch import prepare
from pipeline.studies.files import read_entries
from pipeline.studies.names import NameRemover
from tests.ingest.documents import exporters
from tests.ingest.documents.stories import stories
from tests.ingest.tables.reading import FORMATS, save

KEY, SETTINGS = Key(bytes(32)), parse_settings("")
METRICS = known_metrics(SETTINGS)
_NAMES = NameRemover(["marmot-1"])

ODD_TEXTS = [
    *("", " ", "\0", "\ufeff", "²", "٣", "İß", "😀", "\u202e", "\r", '"', "\\", "nan", "inf", "-1"),
    *("1e999", "9" * 30, "9" * 5_000, "0001-01-01T00:00:00+23:00", "9999-12-31 23:59 PM", "3/4/26"),
    *("{", "[", "[]", "{}", "[[]]", "[{}]", "[null]", '{"a": 1}', "[" * 300, "{'a': {1}}", "null"),
    *('"\\ud83d"', '[{"role": "user", "content": "\\ud83d"}]', "User:", "Bot: \nUser: "),
    *("user", "assistant", "tool", "system", "text", "tool_use", "GENERATION", "llm", "LLM"),
]
ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**400, 2**63, 1e308, float("nan"), float("inf"), "\ud83d"),
    *([], {}, [[]], [{}], [None], [1], ["a"], {"a": None}, {"type": []}, {"role": {}}),
]
# The beginnings and parts of what the patterns look for. `#` stands for a number.
UNITS = [
    *"aA1.-_@/\\'\"([{<*!?:=+,é中😀\u0301\u200b\n\t\0",
    *(" ", "a ", "A ", "1 ", "1-", "1.", "1,", "1/", "1:", "a.", "a-", "a@", "a@a.", "a1", "Aa"),
    *("Aa ", "A. ", ". ", "- ", " \n", "\\n", "a=", "a: ", '"a":', '{"a":', "<a ", "&a", "%20"),
    *("+1 ", "(1) ", "4111 ", "DE89 ", "ff:", "http://", "www.a", "/a?b=", "a at b dot ", "eyJa."),
    *("-----BEGIN PRIVATE KEY-----", "password ", "password is ", "Bearer ", "order ", "born "),
    *("my name is ", "Mr ", "Anna ", "Anna van ", "1 Main Street, ", "one two ", "[PERSON_1] "),
    *("u#@example.com ", "I am Anna B#son. ", "order number 77#. ", "w# ", "[EMAIL_#]", "not "),
    *("talk to a ", "no, I said ", "sorry ", "error ", "```", "`a", "User: ", "\nBot: ", "10:00 "),
    *("gpt", "gpt-4 ", "claude ", "[AI] ", "I am ", "an ai made by ", "google ", "gpt1.", "—"),
]
_ODD_BYTES = [b"", b"\0", b"\xff", b'"', b"\n", b"\r", b",", b"{", b"]", b"\\", b"\xef\xbb\xbf"]

_AT = "2026-05-04 09:15:00"
TABLES = {
    "messages": [
        ["conversation_id", "sender", "text", "sent_at", "turn", "tool_name", "csat", "plan"],
        ["a", "user", "Where is it?", _AT, "1", "", "4", "pro"],
        ["a", "bot", '{"order": 7}', _AT, "2", "find", "4", "pro"],
        ["a", "bot", "On its way.", _AT, "3", "", "4", "pro"],
        ["b", "user", "Hello", _AT, "1", "", "", "free"],
    ],
    "exchanges": [["id", "question", "answer", "date"], *[["a", "Why?", "Because.", _AT]] * 3],
    "transcripts": [
        ["id", "transcript", "started_at"],
        ["a", f"[{_AT}] Customer: Hello\nBot: Hi.", _AT],
        ["b", '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]', _AT],
    ],
    "ratings": [
        ["conversation_id", "metric", "value", "rater", "confidence", "rated_at", "turn", "note"],
        *[[id_, "utility", "2", "ann", "0.5", _AT, "1", "Fine."] for id_ in "abc"],
    ],
    "surveys": [["conversation_id", "score", "intent"], *[[id_, "9", "refund"] for id_ in "abc"]],
    "replies": [["id", "prompt", "facts", "reply a", "reply b"], ["1", "Why?", "", "So.", "No."]],
}
EXPORTERS = {one.__name__: one for one in (*exporters.WITH_TOOLS, *exporters.TEXT_ONLY)}
KINDS = [*EXPORTERS, *TABLES, "texts"]


def read_chats(path):
    sources = find_sources([path], SETTINGS)
    items = read_sources(sources, KEY, lambda links: {}, no_progress)
    return [item for item in items if isinstance(item, Raw)]


def _read_and_prepare(path):
    return prepare(read_chats(path), KEY, SETTINGS.privacy)


_READERS = {
    "ratings": [lambda path: read_rating_rows(path, METRICS, SETTINGS, "judge")],
    "surveys": [
        lambda path: read_survey_rows(path, METRICS["predicted_nps"], SETTINGS),
        lambda path: read_intent_rows(path, SETTINGS),
    ],
    "replies": [lambda path: read_entries([path], ("a", "b"), SETTINGS)],
}


def read_damaged(kind, seed, folder):
    """How much could still be read. Any error but a ChatgaugeError is a bug."""
    dice = random.Random(f"{kind} {seed}")
    if kind == "texts":
        return _prepare_odd_texts(dice, folder)
    path = (_table if kind in TABLES else _document)(kind, dice, folder)
    if dice.random() < 0.3:
        _damage_file(path, dice)
    with suppress(ChatgaugeError):
        return sum(len(list(read(path))) for read in _READERS.get(kind, [_read_and_prepare]))
    return 0


def _prepare_odd_texts(dice, folder):
    def text():
        parts = dice.choices(
            [*UNITS, *UNITS, *(odd[:50] for odd in ODD_TEXTS)], k=dice.randrange(30)
        )
        return "".join(parts).replace("#", str(dice.randrange(10**6)))

    roles = dice.choices(["user", "user", "assistant", "tool", "system"], k=8)
    said = [{"role": role, "content": text()} for role in roles]
    _NAMES.from_answer(text())
    record = json.dumps({"tags": {"note": text()}, "messages": said})
    return len(_read_and_prepare(save(folder, record, "json")))


def _document(kind, dice, folder):
    told = stories(3 if kind in ("canonical", "sharegpt") else 1, dice.randrange(9))  # a line each
    records = [_plain(record) for story in told for record in EXPORTERS[kind](story)]
    for _ in range(dice.choice([1, 1, 2, 3, 6])):
        _damage_value(records, dice)
    as_lines = "\n".join(map(json.dumps, records))
    text = dice.choice([as_lines, as_lines, json.dumps(records, indent=1)])
    return save(folder, text, dice.choice(["json", "json.gz"]))


def _plain(record):
    return json.loads(json.dumps(record))


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def _damage_value(whole, dice):
    if not (places := list(_places(whole))):
        return
    (holder, key), (other, other_key) = dice.choices(places, k=2)
    way, value = dice.random(), holder[key]
    if isinstance(value, str) and value.startswith(('[{"', '{"')) and way < 0.7:
        with suppress(ValueError):  # tracers keep JSON inside JSON
            _damage_value(inner := json.loads(value), dice)
            holder[key] = json.dumps(inner)
    elif way < 0.15:
        del holder[key]
    elif way < 0.25:
        holder[key] = deepcopy(other[other_key])
    else:
        holder[key] = deepcopy(dice.choice(dice.choice([ODD_TEXTS, ODD_VALUES])))


def _table(kind, dice, folder):
    rows, format_ = [list(row) for row in TABLES[kind]], dice.choice(FORMATS)
    for _ in range(dice.randint(0, 4)):
        # A frame cannot be made with two columns of one name.
        row = dice.choice(rows[format_ in ("parquet", "jsonl") :])
        row[dice.randrange(len(row))] = dice.choice(ODD_TEXTS)
    return save(folder, rows, format_)


def _damage_file(path, dice):
    if not zipfile.is_zipfile(path) or dice.random() < 0.5:
        path.write_bytes(_damaged(path.read_bytes(), dice))
        return
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = dice.choice([name for name in parts if name.startswith("xl/")])
    with zipfile.ZipFile(path, "w") as archive:
        for part in (parts | {name: _damaged(parts[name], dice)}).items():
            archive.writestr(*part)


def _damaged(content, dice):
    start = dice.randrange(len(content) + 1)
    new = dice.choice([dice.choice(_ODD_BYTES), dice.randbytes(dice.randint(1, 4))])
    return content[:start] + new + content[start + dice.choice([0, len(new), len(new), 10**9]) :]
