"""Train the tagger that finds the personal values which no rule explains.

uv run python -m benchmarks.training.tagger
"""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neural_network import MLPClassifier

from benchmarks.training import examples
from benchmarks.training.examples import Example
from benchmarks.training.saving import save
from benchmarks.training.values import Values
from pipeline.prepare.privacy.detect import apply_rules, transcript_of
from pipeline.prepare.privacy.folding import fold
from pipeline.prepare.privacy.tagging.clues import Describer
from pipeline.prepare.privacy.tagging.network import KINDS, packed
from pipeline.prepare.privacy.tagging.tagger import readings

# The other cases are left for measuring.
CASE_FILES = [Path(__file__).parents[1] / "cases" / f"chats-{n}.jsonl" for n in range(1, 13)]
COPIES_OF_A_CASE, COPIES_OF_A_TEMPLATE = 20, 220
NETWORKS, HIDDEN, EPOCHS, DROPOUT = 3, 12, 8, 0.25
HARMLESS = len(KINDS)
DESCRIBER = Describer(tuple)

Row = tuple[list[str], int]


def rows_of(example: Example, random: Random) -> Iterator[Row]:
    """The clues of each candidate, with its true kind.

    The rules leave too few values to learn from, so some of their findings are forgotten.
    """
    ruled, transcript = transcript_of(example.passages), transcript_of(example.passages)
    apply_rules(ruled)
    forgotten = random.choice([0, 0.5, 0.9])
    truth = {}
    for value, kind in example.personal.items():
        for use in re.finditer(rf"(?<!\w){re.escape(fold(value))}(?!\w)", transcript.folded):
            truth |= dict.fromkeys(range(*use.span()), kind)
    for start, end, kind in ruled.findings:
        is_plain_shape = kind in ("EMAIL", "IP", "IBAN", "PHONE")
        if is_plain_shape or start not in truth or random.random() >= forgotten:
            transcript.claim(start, end, kind)
    transcript.public = ruled.public
    for reading in readings(transcript):
        for at in reading.candidates():
            start, end = reading.span(at)
            kind = truth.get(start) or truth.get(end - 1)
            groups = reading.clues(DESCRIBER, at) + reading.message_clues(DESCRIBER)
            yield list(chain(*groups)), KINDS.index(kind) if kind else HARMLESS
            if kind:
                reading.mark(at, kind)


def all_examples(values: Values) -> Iterator[Example]:
    cases = [case for path in CASE_FILES for case in examples.read_cases(path)]
    filler = [
        passage.text
        for case in cases
        for passage in case.passages
        if not case.personal
        and passage.role == "user"
        and re.fullmatch(r".{9,90}[.?!]", passage.text)
    ]
    for case in cases:
        for copy in range(COPIES_OF_A_CASE):
            other = examples.with_other_values(case, values) if copy % 4 else case
            yield examples.with_pronouns_replaced(other, values) if copy % 2 else other
    yield from examples.technical_texts()
    for template in examples.templates():
        # Public figures are spelled as anyone is: many of them would cast doubt on every name.
        for _ in range(COPIES_OF_A_TEMPLATE // (3 if "{F}" in template else 1)):
            yield examples.from_template(template, values, filler)


def fitted(clues: csr_matrix, kinds: np.ndarray, seed: int) -> list[np.ndarray]:
    """One network's two layers and their biases, averaged over its later epochs."""
    model = MLPClassifier(
        (HIDDEN,), alpha=0.06, batch_size=512, learning_rate_init=0.003, random_state=seed
    )
    random, epochs = np.random.default_rng(seed), []
    for _ in range(EPOCHS):
        some = clues.copy()
        some.data *= (random.random(some.nnz) > DROPOUT) / (1 - DROPOUT)
        model.partial_fit(some, kinds, classes=range(HARMLESS + 1))
        epochs.append([array.copy() for array in (*model.coefs_, *model.intercepts_)])
    return [np.mean(arrays, axis=0) for arrays in zip(*epochs[EPOCHS // 2 :], strict=True)]


def train(rows: list[Row]) -> None:
    counter = CountVectorizer(analyzer=list, min_df=50, dtype=np.float32)
    clues = counter.fit_transform([clues for clues, _ in rows])
    clues.sort_indices()
    kinds = np.array([kind for _, kind in rows])
    networks = [fitted(clues, kinds, seed) for seed in range(NETWORKS)]
    firsts, seconds, first_biases, second_biases = zip(*networks, strict=True)
    # Side by side they are one wider network, steadier than each. Its biases become weights: of
    # a clue that every token has, and of a unit that this clue alone sets.
    names = counter.get_feature_names_out()
    always = names == "always"
    first = np.column_stack([np.hstack(firsts) + np.outer(always, np.hstack(first_biases)), always])
    second = np.vstack([*seconds, sum(second_biases)]) / NETWORKS
    second = second[:, :HARMLESS] - second[:, HARMLESS:]
    first, second = (np.rint(100 * layer).astype(int) for layer in (first, second))
    matters = np.abs(first).max(axis=1) > 1
    rows_by_clue = zip(names[matters].tolist(), first[matters].tolist(), strict=True)
    weights = {clue: packed(row, "h") for clue, row in rows_by_clue}
    save("tagger", [weights, [packed(row, "q") for row in second.tolist()]])


def main() -> None:
    values = Values(seed=0)
    typed = (examples.carelessly_typed(e, values.random) for e in all_examples(values))
    train([row for example in typed for row in rows_of(example, values.random)])


if __name__ == "__main__":
    main()
