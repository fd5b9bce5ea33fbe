import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from pipeline.analysis.agreement import agreement

SCALE = np.arange(-1.0, 4.0)


@pytest.mark.parametrize("seed", range(20))
def test_the_statistics_match_scipy_and_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    people = rng.choice(SCALE, rng.integers(20, 300), p=rng.dirichlet([3] * 5))
    judge = (people + rng.integers(-1, 3, people.size)).clip(-1, 3)
    counts = confusion_matrix(people, judge, labels=SCALE).astype(float)

    found = agreement(counts, SCALE)
    kappa = cohen_kappa_score(people, judge, labels=SCALE, weights="quadratic")
    assert found.weighted_kappa == pytest.approx(kappa)
    assert found.kappa_low <= kappa <= found.kappa_high
    assert found.pearson == pytest.approx(stats.pearsonr(people, judge).statistic)
    assert found.spearman == pytest.approx(stats.spearmanr(people, judge).statistic)
    assert found.rmse == pytest.approx(np.sqrt(np.mean((people - judge) ** 2)))
    assert (found.human_mean, found.judge_mean) == pytest.approx((people.mean(), judge.mean()))
    assert agreement(counts, None).weighted_kappa == pytest.approx(cohen_kappa_score(people, judge))


def test_answers_that_are_all_the_same_give_no_kappa_rather_than_a_perfect_one():
    found = agreement(np.array([[0.0, 0.0], [0.0, 50.0]]), np.array([0.0, 1.0]))
    assert (found.exact, found.weighted_kappa, found.pearson) == (1, None, None)
    assert "cannot be told from chance" in found.in_words
