import numpy as np
import pytest

from pipeline.analysis.estimates import difference, mean, verdicts

DRAWS = 2_000
# Four simulation standard errors, so that no result hangs on the seed.
NOMINAL = pytest.approx(0.95, abs=0.02)


def estimate_of(scores, weights=1.0, *, is_rate=False):
    """Each row of `scores` is one user's conversations."""
    scores = np.asarray(scores, float).reshape(len(scores), -1)
    weights = np.broadcast_to(np.reshape(weights, (-1, 1)), scores.shape)
    u, v = (scores * weights).sum(axis=1), weights.sum(axis=1)
    sums = {"n": scores.size, "u": u.sum(), "v": v.sum(), "uu": u @ u, "uv": u @ v, "vv": v @ v}
    return mean(sums, 1, None, is_rate)


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.93])
def test_the_interval_of_a_rate_covers_it_95_times_in_100(rate):
    samples = np.random.default_rng(1).random((DRAWS, 200)) < rate
    assert coverage([estimate_of(s, is_rate=True) for s in samples], rate) == NOMINAL


def test_the_interval_of_a_weighted_mean_covers_it():
    weights = np.repeat([1.0, 12.0], [30, 70])
    samples = np.random.default_rng(2).binomial(4, 0.7, (DRAWS, 100)) - 1
    assert coverage([estimate_of(s, weights) for s in samples], 1.8) == NOMINAL


def test_one_users_conversations_do_not_count_as_independent():
    rng = np.random.default_rng(3)
    samples = rng.normal(size=(DRAWS, 40, 1)) + rng.normal(scale=0.3, size=(DRAWS, 40, 10))
    assert coverage([estimate_of(s) for s in samples], 0) == NOMINAL


def test_a_few_equal_answers_prove_little():
    assert estimate_of([1] * 6, is_rate=True).low < 0.65
    assert estimate_of([3] * 3).too_few
    assert estimate_of([3]).low is None


def test_among_many_measures_that_did_not_change_few_are_called():
    samples = np.random.default_rng(4).normal(size=(400, 10, 2, 60))
    called = [
        set(verdicts([difference(estimate_of(a), estimate_of(b)) for a, b in table]))
        for table in samples
    ]
    assert 0.01 < np.mean([found != {"unclear"} for found in called]) < 0.08
