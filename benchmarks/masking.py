"""Measure de-identification, beside Presidio if its Python is given.

uv run python benchmarks/masking.py [DATA_FOLDER] [--presidio PYTHON] [--cases FILE…] [--misses]
"""

import argparse
import gc
import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pipeline.model.conversation import Conversation, Message
from pipeline.model.key import Key
from pipeline.prepare.privacy.mask import mask_conversation

HERE = Path(__file__).parent
CASES = HERE / "cases"
HELD_OUT = "held-out"  # its misses are never listed: rules fitted to them would spoil its figure
KEY = Key(b"benchmark")
# Presidio needs minutes for the whole of these, so both tools are timed on every nth chat.
TIMED_EVERY = {"abcd": 2, "tau2": 10}
SYNTH_GROUPS = {
    "PERSON": "names",
    "STREET_ADDRESS": "street addresses",
    "PHONE_NUMBER": "phones",
    **dict.fromkeys(
        ("CREDIT_CARD", "EMAIL_ADDRESS", "IBAN_CODE", "US_SSN", "IP_ADDRESS"),
        "cards, emails, IBANs, SSNs, IPs",
    ),
}


@dataclass(frozen=True)
class Check:
    figure: str
    value: str
    passes: Callable[[str, str], bool]  # takes the value and the masked text


@dataclass(frozen=True)
class Case:
    messages: list[Message]
    checks: list[Check]


@dataclass(frozen=True)
class Outcome:
    texts: list[str]  # one for each case
    seconds: float


def is_kept(value: str, text: str) -> bool:
    return value in text


def is_masked(value: str, text: str) -> bool:
    return not re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text)


def is_wholly_masked(value: str, text: str) -> bool:
    """The stricter test: a surname or a postcode left behind counts as a leak."""
    parts = [part.strip(",.()") for part in value.split()]
    return all(is_masked(part, text) for part in [value, *(p for p in parts if len(p) >= 4)])


def read_chats(path: Path) -> Iterator[Case]:
    with path.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            for message in row["messages"]:
                if isinstance(parts := message.setdefault("content", None), list):
                    message["content"] = "\n".join(map(_text_of_part, parts))
            values = [item["value"] for item in row.get("pii", ())]
            checks = [Check("masked", value, is_masked) for value in values]
            checks += [Check("no part left", value, is_wholly_masked) for value in values]
            checks += [Check("kept", value, is_kept) for value in row.get("keep", ())]
            yield Case(row["messages"], checks)


def _text_of_part(part: Any) -> str:
    return part if isinstance(part, str) else part["text"]


def read_synth(path: Path) -> Iterator[Case]:
    for row in json.loads(path.read_text(encoding="utf-8")):
        checks = [
            Check(SYNTH_GROUPS[span["entity_type"]], span["entity_value"], is_wholly_masked)
            for span in row["spans"]
            if span["entity_type"] in SYNTH_GROUPS
        ]
        yield Case([{"role": "user", "content": row["full_text"]}], checks)


def read_wnut(path: Path) -> Iterator[Case]:
    for post in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        tagged = [line.split("\t") for line in post.splitlines()]
        checks = [Check("person words", w, is_masked) for w, tag in tagged if "person" in tag]
        checks += [Check("plain words kept", w, is_kept) for w, tag in tagged if tag == "O"]
        yield Case([{"role": "user", "content": " ".join(word for word, _ in tagged)}], checks)


def read_sets(data: Path | None, case_files: list[Path]) -> dict[str, list[Case]]:
    sets = {path.stem: list(read_chats(path)) for path in case_files}
    if data:
        sets["chat_signals"] = list(read_chats(data / "chat_signals" / "conversations.jsonl"))
        sets["presidio_synth"] = list(read_synth(data / "presidio_synth" / "synth_dataset_v2.json"))
        sets["wnut17"] = list(read_wnut(data / "wnut17" / "emerging.dev.conll"))
        for name, step in TIMED_EVERY.items():
            sets[name] = list(read_chats(data / name / "conversations.jsonl"))[::step]
    return sets


def texts_of(messages: list[Message]) -> Iterator[str]:
    for message in messages:
        yield message["content"] or ""
        yield from (call["function"]["arguments"] for call in message.get("tool_calls", ()))


def run_chatgauge(sets: dict[str, list[Case]]) -> dict[str, Outcome]:
    def mask(messages: list[Message]) -> str:
        masked, _ = mask_conversation(Conversation(messages=messages), KEY, {})
        return "\n".join(texts_of(masked.messages))

    # Neither tool is timed while it loads its word lists or its model.
    mask([{"role": "user", "content": "My name is Ann Ek. Tell Zdenka and Oyelaranke."}])
    outcomes = {}
    for name, cases in sets.items():
        gc.collect()  # one sweep of the sets in memory takes as long as masking a small one
        started = time.process_time()
        texts = [mask(case.messages) for case in cases]
        outcomes[name] = Outcome(texts, time.process_time() - started)
    return outcomes


def run_presidio(sets: dict[str, list[Case]], python: Path) -> dict[str, Outcome]:
    by_case = {name: [list(texts_of(c.messages)) for c in cases] for name, cases in sets.items()}
    request = {name: [t for texts in cases for t in texts] for name, cases in by_case.items()}
    command = [python, HERE / "peers" / "presidio_masking.py"]
    reply = subprocess.check_output(command, input=json.dumps(request), text=True)
    outcomes = {}
    for name, result in json.loads(reply).items():
        masked = iter(result["texts"])
        joined = ["\n".join(islice(masked, len(texts))) for texts in by_case[name]]
        outcomes[name] = Outcome(joined, result["seconds"])
    return outcomes


def results(cases: list[Case], outcome: Outcome) -> Iterator[tuple[int, Check, bool]]:
    for number, (case, text) in enumerate(zip(cases, outcome.texts, strict=True), 1):
        for check in case.checks:
            yield number, check, check.passes(check.value, text)


def figures(cases: list[Case], outcome: Outcome) -> dict[str, str]:
    passed: dict[str, list[bool]] = {}
    for _, check, passes in results(cases, outcome):
        passed.setdefault(check.figure, []).append(passes)
    shares = {name: f"{sum(p) / len(p):.1%} ({sum(p)}/{len(p)})" for name, p in passed.items()}
    return shares | {"per CPU-second": f"{len(cases) / outcome.seconds:,.1f}"}


def report(name: str, cases: list[Case], outcomes: dict[str, Outcome]) -> None:
    columns = [figures(cases, outcome) for outcome in outcomes.values()]
    print(f"{f'{name} ({len(cases)})':36}" + "".join(f"{tool:24}" for tool in outcomes).rstrip())
    for figure in columns[0]:
        print(f"  {figure:34}" + "".join(f"{column[figure]:24}" for column in columns).rstrip())
    if "Presidio" in outcomes:
        ratio = outcomes["Presidio"].seconds / outcomes["chatgauge"].seconds
        print(f"  {'times as fast':34}{ratio:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure de-identification.")
    parser.add_argument("data", type=Path, nargs="?", help="the folder of evaluation sets")
    parser.add_argument("--presidio", type=Path, metavar="PYTHON", help="one that has Presidio")
    own_cases = [*sorted(CASES.glob("chats-*.jsonl")), *CASES.glob(f"{HELD_OUT}.jsonl")]
    parser.add_argument("--cases", type=Path, nargs="*", default=own_cases, help="labelled chats")
    parser.add_argument("--misses", action="store_true", help="list chatgauge's misses")
    arguments = parser.parse_args()

    sets = read_sets(arguments.data, arguments.cases)
    tools = {"chatgauge": run_chatgauge(sets)}
    if arguments.presidio:
        tools["Presidio"] = run_presidio(sets, arguments.presidio)
    for name, cases in sets.items():
        report(name, cases, {tool: outcomes[name] for tool, outcomes in tools.items()})
        for number, check, passes in results(cases, tools["chatgauge"][name]):
            if arguments.misses and name != HELD_OUT and not passes:
                print(f"    case {number}, fails '{check.figure}': {check.value}")


if __name__ == "__main__":
    main()
