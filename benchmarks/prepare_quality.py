"""Measure de-identification and the behaviour signals.

uv run python benchmarks/prepare_quality.py DATA_FOLDER [--half development|held-out]
"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline.model.conversation import Conversation
from pipeline.model.key import Key
from pipeline.model.measures import Measures
from pipeline.prepare.privacy.mask import mask_conversation, mask_text
from pipeline.prepare.signals.measure import measure

KEY = Key(b"benchmark")
HALVES = {"development": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}
UNLABELLED = ("abcd", "tau2", "llm_rubric", "simulatorarena")
SIGNALS = ("repeated_request", "asked_for_human", "worse", "better")
PRESIDIO_TYPES = (
    "PERSON", "STREET_ADDRESS", "CREDIT_CARD", "PHONE_NUMBER", "EMAIL_ADDRESS", "IBAN_CODE",
    "US_SSN", "IP_ADDRESS",
)  # fmt: skip

Row = dict[str, Any]


def read_rows(folder: Path) -> list[Row]:
    with (folder / "conversations.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    for message in (message for row in rows for message in row["messages"]):
        message.pop("at", None)
        if isinstance(parts := message["content"], list):
            message["content"] = "\n".join(p if isinstance(p, str) else p["text"] for p in parts)
    return rows


def prepare(row: Row) -> tuple[Conversation, Measures]:
    masked, _ = mask_conversation(Conversation(messages=row["messages"]), KEY, {})
    return masked, measure(masked)


def texts(conversation: Conversation) -> Iterator[str]:
    for message in conversation.messages:
        yield message["content"] or ""
        yield from (call["function"]["arguments"] for call in message.get("tool_calls", ()))


def survives(value: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text))


def leaves_a_part(value: str, text: str) -> bool:
    """The stricter test: a surname or a postcode left behind counts as a leak."""
    parts = [part.strip(",.()") for part in value.split()]
    return survives(value, text) or any(len(p) >= 4 and survives(p, text) for p in parts)


def flags(repeated_request: bool, asked_for_human: bool, shift: str) -> dict[str, bool]:
    values = (repeated_request, asked_for_human, shift == "worse", shift == "better")
    return dict(zip(SIGNALS, values, strict=True))


def flags_of(measures: Measures) -> dict[str, bool]:
    return flags(measures.repeated_request, measures.asked_for_human, measures.sentiment_shift)


def share(count: int, total: int) -> str:
    return f"{count / total:.1%} ({count}/{total})"


def report_labelled(rows: list[Row]) -> None:
    masked, wholly_masked, kept = [], [], []
    cells: Counter[tuple[str, bool, bool]] = Counter()
    for row in rows:
        conversation, measures = prepare(row)
        text = "\n".join(texts(conversation))
        masked += [not survives(item["value"], text) for item in row["pii"]]
        wholly_masked += [not leaves_a_part(item["value"], text) for item in row["pii"]]
        kept += [value in text for value in row["keep"]]
        truth = flags(row["repeated_request"], row["asked_for_human"], row["sentiment_shift"])
        cells.update((name, truth[name], found) for name, found in flags_of(measures).items())
    for name, results in {"masked": masked, "no part left": wholly_masked, "kept": kept}.items():
        print(f"  {name:18}{share(sum(results), len(results))}")
    for name in SIGNALS:
        hits, missed = cells[name, True, True], cells[name, True, False]
        false = cells[name, False, True]
        f1 = 2 * hits / max(1, 2 * hits + missed + false)
        print(f"  {name:18}F1 {f1:.2f} ({hits} found, {missed} missed, {false} false)")


def report_unlabelled(name: str, rows: list[Row]) -> None:
    started = time.process_time()
    found = [flags_of(prepare(row)[1]) for row in rows]
    speed = len(rows) / (time.process_time() - started)
    rates = ", ".join(f"{s} {sum(f[s] for f in found) / len(rows):.1%}" for s in SIGNALS)
    print(f"{name}: {speed:,.0f} conversations per CPU-second; {rates}")


def report_presidio(path: Path) -> None:
    masked: dict[str, list[bool]] = {name: [] for name in PRESIDIO_TYPES}
    for row in json.loads(path.read_text(encoding="utf-8")):
        text = mask_text(row["full_text"], KEY, {})
        for span in row["spans"]:
            if span["entity_type"] in masked:
                masked[span["entity_type"]].append(not leaves_a_part(span["entity_value"], text))
    for name, results in masked.items():
        print(f"  {name:18}{share(sum(results), len(results))}")


def report_wnut(path: Path) -> None:
    masked: list[bool] = []
    for post in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        tagged = [line.split("\t") for line in post.splitlines()]
        text = mask_text(" ".join(word for word, _ in tagged), KEY, {})
        masked += [not survives(word, text) for word, tag in tagged if tag.endswith("person")]
    print(f"  {'person words':18}{share(sum(masked), len(masked))}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure de-identification and signals.")
    parser.add_argument("data", type=Path, help="the folder that holds the evaluation sets")
    parser.add_argument("--half", choices=HALVES, default="all", help="of chat_signals")
    arguments = parser.parse_args()
    data = arguments.data

    print(f"chat_signals, {arguments.half} (model-written and model-labelled)")
    report_labelled(read_rows(data / "chat_signals")[HALVES[arguments.half]])
    for name in UNLABELLED:
        report_unlabelled(name, read_rows(data / name))
    print("presidio_synth, values with no part left")
    report_presidio(data / "presidio_synth" / "synth_dataset_v2.json")
    print("wnut17, masked")
    report_wnut(data / "wnut17" / "emerging.dev.conll")


if __name__ == "__main__":
    main()
