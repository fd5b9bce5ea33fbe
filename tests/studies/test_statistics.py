from functools import cache

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from pipeline.analysis.preference import paired_difference, split, vote_agreement

split_of = cache(lambda first, second: split([-1] * first + [1] * second))


@pytest.mark.parametrize("rate", [0.5, 0.7, 0.85])
def test_the_interval_of_a_preference_covers_the_true_rate_in_studies_of_30(rate):
    drawn = np.random.default_rng(7).multinomial(30, [0.8 * (1 - rate), 0.8 * rate, 0.2], 4_000)
    splits = [split_of(first, second) for first, second, _ in drawn]
    coverage = np.mean([one.rate.low <= rate <= one.rate.high for one in splits])
    assert 0.94 <= coverage <= 0.98
    if rate == 0.5:
        assert np.mean([one.leader is not None for one in splits]) <= 0.05


def test_the_interval_of_a_paired_difference_covers_the_true_one():
    values, chances = [-2, -1, 0, 1, 3], [0.05, 0.15, 0.5, 0.2, 0.1]
    drawn = np.random.default_rng(7).choice(values, (2_000, 30), p=chances).tolist()
    found = map(paired_difference, drawn)
    coverage = np.mean([one.low <= np.dot(values, chances) <= one.high for one in found])
    assert coverage == pytest.approx(0.95, abs=0.02)


def test_a_few_prompts_name_no_winner_and_all_ties_give_no_rate():
    assert (split([1] * 5).leader, split([1] * 8).leader, split([-1] * 8).leader) == (None, 1, 0)
    assert split([0] * 30).rate is None


def test_agreement_is_cohens_kappa():
    one, noise = np.random.default_rng(7).integers(-1, 2, (2, 200))
    other = np.where(np.arange(200) % 3, one, noise)
    found = vote_agreement(list(zip(one, other, strict=True)))
    assert found.weighted_kappa == pytest.approx(cohen_kappa_score(one, other))
