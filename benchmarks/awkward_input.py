"""Input made to be slow. A case is a name, a function from a size to a job, and a size."""

import json
import random
from datetime import UTC, datetime, timedelta
from functools import partial

from pipeline.ingest.documents.html_text import html_text
from pipeline.model.conversation import Conversation
from pipeline.prepare.merge import Said, merge_messages
from pipeline.prepare.privacy.mask import mask_conversation
from pipeline.prepare.signals.measure import measure
from pipeline.studies.names import NameRemover
from tests.faults.fuzzing import EXPORTERS, KEY, SETTINGS, UNITS, read_chats
from tests.ingest.documents.exporters import TEXT_ONLY
from tests.ingest.documents.stories import Call, Story, Turn
from tests.ingest.tables.reading import FORMATS, save

START = datetime(2026, 5, 4, tzinfo=UTC)
MIXES = 100


def _repeated(unit, size):
    """With an end that makes a match fail."""
    return "".join(unit.replace("#", str(n)) for n in range(size // len(unit))) + "~§"


def _chat(texts, roles=("user", "assistant")):
    said = [{"role": roles[n % len(roles)], "content": text} for n, text in enumerate(texts)]
    return Conversation(id="a", messages=said)


def _mask(conversation):
    return mask_conversation(conversation, KEY, {}, SETTINGS.privacy)


def text_cases():
    jobs = {
        "masking": lambda text: _mask(_chat([text, text], ("user", "tool"))),
        "signals": lambda text: measure(_chat([text] * 4, ("user", "assistant", "tool", "user"))),
        "model names": NameRemover(["marmot-1", "billing"]).from_answer,
        "HTML": html_text,
    }
    dice = random.Random(0)
    mixes = ["".join(dice.sample(UNITS, 2)) for _ in range(MIXES)]
    for name, job in jobs.items():
        job("Loads the word lists, Anna. Call +44 20 7946 0000.")
        for unit in (*UNITS, *mixes):
            yield f"{name}: {unit!r}", lambda n, j=job, u=unit: partial(j, _repeated(u, n)), 2_000
    for name, job in {"masking": _mask, "signals": measure}.items():
        for text in ("ok", "Where is my parcel #?", "I am Anna B#son, u#@example.com", "A human!"):
            for roles in (("user", "assistant"), ("user",), ("assistant",), ("tool",)):

                def job_of(size, job=job, text=text, roles=roles):
                    texts = (text.replace("#", str(n)) for n in range(size))
                    return partial(job, _chat(texts, roles))

                yield f"{name}: many of {text!r} by {' and '.join(roles)}", job_of, 300


def _story(size, *, same, seconds, steps, tools=False):
    """One conversation, whose calls resend little: resending all would be quadratic input."""
    calls = []
    for n in range(size):
        at, mark = START + timedelta(seconds=n * seconds), "" if same else n
        new = {"role": "user", "content": f"What about part {mark} of my bike?"}
        reply = {"role": "assistant", "content": f"Part {mark} is ready."}
        if tools:
            function = {"name": "find", "arguments": f'{{"part": "{mark}"}}'}
            call = {"id": f"f{n}", "type": "function", "function": function}
            reply = {"role": "assistant", "content": None, "tool_calls": [call]}
            new = {"role": "tool", "content": "Found.", "tool_call_id": f"f{n - 1}"} if n else new
        history = [calls[-1].new, calls[-1].reply] if calls and n % 3 else []
        calls.append(Call(f"c{n}", history, new, reply, at, at + timedelta(seconds=seconds / 2)))
    turns = [Turn(f"t{n}", calls[n : n + steps]) for n in range(0, size, steps)]
    return Story("chat", "member", 4, turns)


def _message(text):
    return {"role": "user", "content": text}


def _logged_calls(size, request_of):
    response = {"choices": [{"message": {"role": "assistant", "content": "Yes."}}]}
    records = (
        {"conversation_id": "a", "request": request_of(n), "response": response}
        for n in range(size // 50)
    )
    return "\n".join(map(json.dumps, records))


_HEADER = "conversation_id,sender,text\n"
_LINE = json.dumps({"id": "a", "messages": [_message("Hi")]}) + "\n"
TEXT_FILES = {
    "open brackets": lambda n: "[" * n,
    "open objects": lambda n: '{"a":' * n,
    "deep lines": lambda n: ("[" * 150 + "]" * 150 + "\n") * (n // 100),
    "deep pages": lambda n: '{"data":[' * 90 + ",".join([_LINE] * (n // 20)) + "]}" * 90,
    "broken lines": lambda n: _LINE + '{"id": "\n' * (n // 10),
    "broken records": lambda n: "[\n" + ' {"id": x},\n' * (n // 5),
    "unclosed records": lambda n: "[\n" + '{"a": [\n' * (n // 10),
    "half emoji": lambda n: _LINE.replace("Hi", "\\ud83d" * n),
    "gaps": lambda n: "[" + " ,\n" * n * 10 + _LINE + "]",
    "unknown keys": lambda n: json.dumps({f"k{i}": i for i in range(n)}),
    "many tags": lambda n: json.dumps({"tags": list(range(n)), "messages": [_message("Hi")]}),
    "many parts": lambda n: json.dumps({"messages": [_message([{"text": "a"}] * (n // 5))]}),
    "new tags on each call": lambda n: _logged_calls(
        n, lambda i: {"messages": [_message(f"{i}?")], "metadata": {f"k{i}": "v"}}
    ),
    "a new system prompt on each call": lambda n: _logged_calls(
        n, lambda i: {"messages": [{"role": "system", "content": f"{i}"}, _message("Why?")]}
    ),
    "open quotes": lambda n: _HEADER + 'a,user,"Hi\n' * (n // 10),
    "quotes that never close": lambda n: _HEADER + 'a,user,x","Hi\n' * (n // 50),
    "separators": lambda n: _HEADER + "," * n,
    "empty lines": lambda n: _HEADER + "\n" * n,
}
CELLS = ["a", " ", "\n", "'", "1", "[", '{"a":', "A ", "User: ", "\nUser: a", "\nW#: a", "|", "1:1"]


def file_cases(folder):
    def reading(content, kind):
        return partial(read_chats, save(folder, content, kind))

    for name, text_of in TEXT_FILES.items():
        yield f"file: {name}", lambda n, text_of=text_of: reading(text_of(n), "txt"), 10_000
    good = {"id": "a", "sender": "user", "text": "Hi", "sent_at": "", "csat": "", "plan": ""}
    for row in (good, {"id": "a", "transcript": "User: Hi\nBot: Yes?"}):
        for column, unit in ((column, unit) for column in row for unit in CELLS):

            def huge_cell(size, row=row, column=column, unit=unit):
                huge = row | {column: row[column] + _repeated(unit, size)}
                return reading([list(row), row.values(), huge.values()], "csv")

            # Names are cached, so that even the smaller size must have too many for the cache.
            yield f"cell: {unit!r} in {column}", huge_cell, 30_000 if "#" in unit else 5_000
    for kind in FORMATS:

        def rows(size, kind=kind):
            said = (["a", ("user", "bot")[n % 2], "Hi", f"{n}"] for n in range(size))
            return reading([["id", "sender", "text", "turn"], *said], kind)

        yield f"fragments: {kind}", rows, 500
    shapes = {
        "turns": {"same": False, "seconds": 10, "steps": 1},
        "equal turns at one time": {"same": True, "seconds": 0, "steps": 1},
        "one trace": {"same": False, "seconds": 0.001, "steps": 10**6},
        "one trace of equal calls": {"same": True, "seconds": 0.001, "steps": 10**6},
        "a loop of tool calls": {"same": False, "seconds": 1, "steps": 10**6, "tools": True},
    }
    for name, export in EXPORTERS.items():
        for shape, options in shapes.items():
            is_toolless = "tools" in options and export in TEXT_ONLY
            if is_toolless or name == "chat_log_without_ids":  # which resends everything
                continue

            def records(size, export=export, options=options):
                lines = map(json.dumps, export(_story(size, **options)))
                return reading("\n".join(lines), "jsonl")

            yield f"fragments: {name}, {shape}", records, 200


def merging_cases():
    def said(numbers, texts, roles, is_timed):
        for n in numbers:
            message = {"role": roles[n % len(roles)], "content": str(n % texts)}
            at = {"at": START + timedelta(seconds=n * 10)} if is_timed else {}
            yield Said(f"{n % texts:16}".encode(), message | at)

    for roles in (("user", "assistant"), ("user",), ("assistant",)):
        for texts, is_timed in ((2, False), (2, True), (10**9, False), (10**9, True)):

            def halves(size, options=(texts, roles, is_timed)):
                stored, arrived = range(size), [*range(size // 2, size), *range(size + 1, 2 * size)]
                return partial(merge_messages, *([*said(x, *options)] for x in (stored, arrived)))

            yield f"merging: {texts} texts by {roles}, timed: {is_timed}", halves, 1_000
