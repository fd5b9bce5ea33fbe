import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from pipeline.analysis.agreement import agreement, confusion
from pipeline.analysis.trust import trust
from pipeline.model.metric import Metric

SCALE = np.arange(-1.0, 4.0)
METRIC = Metric("utility", "", scale=(-1, 3))


@pytest.mark.parametrize("seed", range(5))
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
    assert trust(found, 50, None, None).finding == "no_variety"


def test_a_few_labels_without_a_mistake_do_not_prove_a_perfect_judge():
    found = agreement(np.array([[2.0, 0.0], [0.0, 30.0]]), np.array([0.0, 1.0]))
    assert (found.weighted_kappa, found.kappa_high) == (1, 1)
    assert trust(found, 32, None, None).finding != "trust"


def test_repeating_each_label_does_not_narrow_the_intervals():
    rng = np.random.default_rng(0)
    people = rng.integers(5, size=80)
    columns = np.arange(80), people, (people + rng.integers(-1, 3, 80)).clip(0, 4)
    once, thrice = (
        confusion(*(np.repeat(x, times) for x in columns), METRIC).statistics() for times in (1, 3)
    )
    assert thrice.n == 240
    for name in ("kappa_low", "kappa_high", "bias_low", "bias_high"):
        assert getattr(thrice, name) == pytest.approx(getattr(once, name), abs=0.015)


def test_the_labels_that_are_asked_for_are_about_enough_to_decide():
    counts, scores = np.array([[15.0, 5.0], [5.0, 15.0]]), np.array([0.0, 1.0])
    asked = trust(agreement(counts, scores), 40, None, None).more_labels
    findings = [
        trust(agreement(counts * n / 40, scores), n, None, None).finding
        for n in (40 + asked // 3, 40 + asked)
    ]
    assert findings == ["more_labels", "trends"]


def test_a_poor_judge_is_not_blamed_where_people_disagree_too():
    poor, good = (agreement(np.array([[a, 100 - a], [100 - a, a]]), None) for a in (55.0, 95.0))
    assert trust(poor, 200, good, None).finding == "poor"
    assert trust(poor, 200, poor, None).finding == "unclear_metric"
