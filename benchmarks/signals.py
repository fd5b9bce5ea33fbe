"""Measure the behaviour signals, or fit their weights.

uv run python benchmarks/signals.py [DATA_FOLDER] [--fit]
"""

import argparse
import json
import time
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomlkit
from scipy.optimize import minimize
from scipy.special import expit

from pipeline.model.conversation import Conversation
from pipeline.model.key import Key
from pipeline.model.measures import Measures
from pipeline.prepare.privacy.mask import mask_conversation
from pipeline.prepare.signals import corrections, human, repetition, sentiment
from pipeline.prepare.signals.echoes import echoing_turns
from pipeline.prepare.signals.feelings import displeasure
from pipeline.prepare.signals.measure import measure
from pipeline.prepare.signals.scorecard import WEIGHTS_FILE, Evidence
from pipeline.prepare.signals.turns import split_turns

CASES = Path(__file__).parent / "cases"
NOT_FITTED = ("held-out", "chats-4", "chats-13", "chats-14")
UNLABELLED = ("abcd", "tau2", "llm_rubric", "simulatorarena", "ieval")
BOOLEANS = (
    "repeated_request", "asked_for_human", "handed_off", "corrected_assistant", "assistant_repeated"
)  # fmt: skip
SIGNALS = (*BOOLEANS, "worse", "better")
# How firmly a weight is held to its guess. The cases are few, and richer in trouble than traffic.
PULL = 1.5
# The cases shaped the phrase lists, which so match them far more often than they do new chats.
# Each case is therefore fitted a second time without these, and the weaker evidence must carry it.
PHRASE_EVIDENCE = {"asks_outright", "says_so", "insists", "pushes_back"}
PASSES = 4


class Chat(NamedTuple):
    conversation: Conversation  # masked
    labels: dict[str, bool]


class Example(NamedTuple):
    """One chat for fitting: it shows the signal if any of its candidate turns does."""

    candidates: list[Evidence]
    label: bool


def read_chats(path: Path) -> list[Chat]:
    chats = []
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        for message in row["messages"]:
            if "at" in message:
                message["at"] = datetime.fromisoformat(message["at"])
            if isinstance(parts := message.setdefault("content", None), list):
                texts = (part if isinstance(part, str) else part["text"] for part in parts)
                message["content"] = "\n".join(texts)
        masked, _ = mask_conversation(Conversation(messages=row["messages"]), Key(b"cases"), {})
        chats.append(Chat(masked, flags(row)))
    return chats


def flags(fields: dict[str, Any]) -> dict[str, bool]:
    found = {name: fields[name] for name in BOOLEANS if name in fields}
    if shift := fields.get("sentiment_shift"):
        found |= {"worse": shift == "worse", "better": shift == "better"}
    return found


def flags_of(measures: Measures) -> dict[str, bool]:
    return flags({name: getattr(measures, name) for name in (*BOOLEANS, "sentiment_shift")})


def f1(truth_and_found: Iterable[tuple[bool, bool]]) -> str:
    pairs = list(truth_and_found)
    hits, missed, false = map(pairs.count, [(True, True), (True, False), (False, True)])
    score = 2 * hits / max(1, 2 * hits + missed + false)
    return f"F1 {score:.2f} ({hits} of {hits + missed} found, {false} false)"


def report_labelled(name: str, chats: Sequence[Chat]) -> None:
    print(f"{name}, {len(chats)} model-written, model-labelled chats")
    found = [flags_of(measure(chat.conversation)) for chat in chats]
    for signal in (signal for signal in SIGNALS if signal in chats[0].labels):
        pairs = ((c.labels[signal], f[signal]) for c, f in zip(chats, found, strict=True))
        print(f"  {signal:21}{f1(pairs)}")


def report_unlabelled(name: str, chats: Sequence[Chat]) -> None:
    speeds = []
    for _ in range(PASSES):
        started = time.process_time()
        measures = [measure(chat.conversation) for chat in chats]
        speeds.append(len(chats) / (time.process_time() - started))
    # The first pass meets every word for the first time, as only a worker's first batch does.
    speed = f"{speeds[0]:,.0f} at first and {max(speeds):,.0f} at best"
    print(f"{name}, {len(chats):,} chats; per CPU-second, {speed}")
    found = list(map(flags_of, measures))
    for signal in SIGNALS:
        print(f"  {signal:21}{sum(f[signal] for f in found) / len(chats):.1%}")


def examples(chats: Sequence[Chat]) -> dict[str, list[Example]]:
    repeats, people, corrected, moods = [], [], [], []
    for conversation, labels in chats:
        turns = split_turns(conversation.messages)
        echoes = echoing_turns(turns)
        asking = [evidence for *_, evidence in repetition.candidates(turns, echoes)]
        repeats.append(Example(asking, labels["repeated_request"]))
        naming = [evidence for _, evidence in human.candidates(turns)]
        people.append(Example(naming, labels["asked_for_human"]))
        disagreeing = [evidence for _, evidence in corrections.candidates(turns)]
        corrected.append(Example(disagreeing, labels["corrected_assistant"]))
        # The labels give the shift, which tells how a chat ended only if it began calmly.
        opening, ending = sentiment.opening_and_ending(turns)
        if displeasure(opening) < 1:
            closing = sentiment.candidates(turns, ending, echoes, labels["repeated_request"])
            moods.append(Example([evidence for _, evidence in closing], labels["worse"]))
    return {
        "repeated_request": repeats,
        "asked_for_human": people,
        "corrected_assistant": corrected,
        "displeased_at_the_end": moods,
    }


def as_rows(example: Example, kinds: Iterable[str]) -> np.ndarray:
    return np.array([[e.get(k, k == "base") for k in kinds] for e in example.candidates], float)


def fit(training: Sequence[Example], guesses: dict[str, float]) -> np.ndarray:
    """Logistic regression on each chat's strongest candidate. No weight may change its sign."""
    usable = [(as_rows(e, guesses), e.label) for e in training if e.candidates]
    unphrased = np.array([kind not in PHRASE_EVIDENCE for kind in guesses])
    usable += [(rows * unphrased, label) for rows, label in usable if rows[:, ~unphrased].any()]
    labels = np.array([label for _, label in usable])
    prior = np.array(list(guesses.values()))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        strongest = np.array([rows[np.argmax(rows @ weights)] for rows, _ in usable])
        scores, moved = strongest @ weights, weights - prior
        value = np.sum(np.logaddexp(0, scores) - labels * scores) + PULL * moved @ moved / 2
        return value, (expit(scores) - labels) @ strongest + PULL * moved

    bounds = [(0, None) if guess > 0 else (None, 0) for guess in prior]
    return minimize(loss, prior, jac=True, bounds=bounds).x


def refit(sets: Sequence[Sequence[Chat]]) -> None:
    """Rewrite the weights, and score each set with weights that were fitted on the others."""
    path = Path(str(WEIGHTS_FILE))
    document = tomlkit.parse(path.read_text(encoding="utf-8"))
    by_set = [examples(chats) for chats in sets]
    for name, table in document.items():
        guesses = {kind: float(row["guess"]) for kind, row in table.items()}
        folds = [found[name] for found in by_set]
        pairs = []
        for left_out in folds:
            weights = fit([e for fold in folds if fold is not left_out for e in fold], guesses)
            for e in left_out:
                pairs.append((e.label, any(row @ weights > 0 for row in as_rows(e, guesses))))
        print(f"{name}, weights cross-validated: {f1(pairs)}")
        for kind, weight in zip(guesses, fit([*chain(*folds)], guesses), strict=True):
            table[kind]["fitted"] = round(float(weight), 2)
    path.write_text(tomlkit.dumps(document), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the behaviour signals.")
    parser.add_argument("data", type=Path, nargs="?", help="the folder of evaluation sets")
    parser.add_argument("--fit", action="store_true", help="rewrite weights.toml from the cases")
    arguments = parser.parse_args()
    tuning = [path for path in sorted(CASES.glob("chats-*.jsonl")) if path.stem not in NOT_FITTED]

    if arguments.fit:
        refit([read_chats(path) for path in tuning])
        return
    unseen = {name: read_chats(CASES / f"{name}.jsonl") for name in NOT_FITTED}
    for name, chats in (*unseen.items(), ("those four together", [*chain(*unseen.values())])):
        report_labelled(f"{name} (not used in tuning)", chats)
    report_labelled("used in tuning", [chat for path in tuning for chat in read_chats(path)])
    if data := arguments.data:
        report_labelled("chat_signals", read_chats(data / "chat_signals" / "conversations.jsonl"))
        for name in UNLABELLED:
            report_unlabelled(name, read_chats(data / name / "conversations.jsonl"))


if __name__ == "__main__":
    main()
