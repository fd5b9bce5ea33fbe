"""Measures intents on ABCD and BANKING77, through whole runs of the pipeline.

uv run python -m benchmarks.intents DATA_FOLDER
"""

import csv
import json
import random
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from sklearn.metrics import normalized_mutual_info_score

from tests.support.workspace import Workspace, chat

DRAWS = 5
FOLDS = 10


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def assigned(conversations, labels):
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder, "project"))
        if labels:
            workspace.import_rows("intents", labels.items())
        workspace.load(conversations)
        return {id_: facts["intent"] for id_, facts in workspace.facts().items()}


def accuracy(conversations, truth, taught, tested):
    """A conversation put in "other" counts as wrong."""
    found = assigned(conversations, {id_: truth[id_] for id_ in taught})
    return mean(found[id_] == truth[id_] for id_ in tested)


def ten_of_each(truth, seed):
    dice, by_intent = random.Random(seed), {}
    for id_, intent in truth.items():
        by_intent.setdefault(intent, []).append(id_)
    return {id_ for ids in by_intent.values() for id_ in dice.sample(ids, 10)}


def discovery(conversations, truth):
    found = assigned(conversations, {})
    score = normalized_mutual_info_score([truth[id_] for id_ in found], list(found.values()))
    return f"NMI {score:.3f}; topics: {sorted(set(found.values()))}"


def spread(values):
    return f"{mean(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def abcd(folder):
    conversations = list(
        map(json.loads, (folder / "conversations.jsonl").read_bytes().splitlines())
    )
    truth = dict(rows_of(folder / "intents.csv"))
    draws = [ten_of_each(truth, seed) for seed in range(DRAWS)]
    few = [accuracy(conversations, truth, ids, truth.keys() - ids) for ids in draws]
    print(f"abcd, 10 labels an intent, {DRAWS} draws: {spread(few)}")
    ids = random.Random(0).sample(sorted(truth), len(truth))
    folds = [set(ids[fold::FOLDS]) for fold in range(FOLDS)]
    every = [accuracy(conversations, truth, truth.keys() - fold, fold) for fold in folds]
    print(f"abcd, all labels, {FOLDS} folds: {spread(every)}")
    print(f"abcd, discovery: {discovery(conversations, truth)}")


def banking77(folder):
    train, test = (
        {f"{part}{n}": row for n, row in enumerate(rows_of(folder / f"{part}.csv"))}
        for part in ("train", "test")
    )
    conversations = [chat(id_, text) for id_, (text, _) in (train | test).items()]
    truth = {id_: intent for id_, (_, intent) in (train | test).items()}
    few = ten_of_each({id_: truth[id_] for id_ in train}, 0)
    print(f"banking77, 10 labels an intent: {accuracy(conversations, truth, few, test):.3f}")
    print(f"banking77, all labels: {accuracy(conversations, truth, train, test):.3f}")
    print(f"banking77, discovery: {discovery(conversations, truth)}")


if __name__ == "__main__":
    abcd(Path(sys.argv[1], "abcd"))
    banking77(Path(sys.argv[1], "banking77"))
