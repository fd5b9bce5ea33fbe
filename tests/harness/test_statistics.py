import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from pipeline.analysis import harness
from pipeline.analysis.harness import NO_SCORE, Pairs
from pipeline.model.metric import Metric

SCALE = Metric("grade", "How good it was.", scale=(0, 3))


def two_judges(rng, n):
    """Two labels for each conversation, which mostly agree, and judges that often err together."""
    conversation = np.repeat(np.arange(n), 2)
    truth, difficulty = rng.integers(4, size=n), rng.random(n)
    human = np.where(rng.random(2 * n) < 0.1, rng.integers(4, size=2 * n), truth[conversation])
    confidence = np.round(1 - (difficulty + rng.random(n)) / 4, 1)[conversation]
    answers = (
        np.where(difficulty + rng.normal(0, 0.2, n) > skill, rng.integers(4, size=n), truth)
        for skill in (0.55, 0.7)
    )
    return [Pairs(conversation, human, judge[conversation], confidence) for judge in answers]


def by_scikit_learn(first, other):
    kappas = [cohen_kappa_score(p.human, p.judge, weights="quadratic") for p in (first, other)]
    return [
        first.right.mean(),
        other.right.mean() - first.right.mean(),
        kappas[0],
        kappas[1] - kappas[0],
        roc_auc_score(first.right, first.confidence),
    ]


def ours(first, other):
    return [
        harness.exact(first),
        harness.exact_difference(first, other),
        harness.kappa(first, SCALE),
        harness.kappa_difference(first, other, SCALE),
        harness.auroc(first),
    ]


def test_the_statistics_match_scikit_learns():
    judges = two_judges(np.random.default_rng(1), 80)
    assert [one.value for one in ours(*judges)] == pytest.approx(by_scikit_learn(*judges))


def test_95_percent_intervals_cover_the_truth_though_labels_come_in_pairs():
    rng = np.random.default_rng(7)
    truths = by_scikit_learn(*two_judges(rng, 100_000))
    covered = [
        [
            x.low <= truth <= x.high
            for x, truth in zip(ours(*two_judges(rng, 120)), truths, strict=True)
        ]
        for _ in range(400)
    ]
    # About three simulation standard errors (0.011 each).
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 5, abs=0.035)


def test_answering_not_applicable_is_a_miss_and_cannot_be_measured_by_kappa():
    pairs = harness.make_pairs([("a", 0, NO_SCORE, 0.9), ("b", 1, NO_SCORE, 0.9)])
    assert harness.exact(pairs).value == 0
    assert harness.kappa(pairs, SCALE) is None
    assert harness.auroc(pairs) is None
