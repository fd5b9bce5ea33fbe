import numpy as np

from pipeline.analysis.alerts import incidents
from pipeline.reports.alerts import PRIMARY_THRESHOLD


def days_of(levels, rng, per_day=500):
    scores = rng.normal(np.reshape(levels, (-1, 1)), 1.1, (len(levels), per_day))
    n, u, uu = np.full(len(levels), float(per_day)), scores.sum(axis=1), (scores**2).sum(axis=1)
    return np.column_stack([n, u, n, uu, u, n, 0 * n])


def falls(levels, rng):
    return list(incidents(days_of(levels, rng), PRIMARY_THRESHOLD, -1))


def test_a_steady_year_rarely_raises_an_alert():
    rng = np.random.default_rng(1)
    alarms = [len(falls(2 + rng.normal(0, 0.02, 365), rng)) for _ in range(40)]
    assert np.mean(alarms) <= 0.5


def test_a_slight_lasting_fall_is_found_within_days():
    rng = np.random.default_rng(2)
    found = [falls([2] * 40 + [1.8] * 20, rng) for _ in range(40)]
    assert all(some and some[-1].ongoing for some in found)
    assert np.median([some[0].fired - 40 for some in found]) <= 3


def test_a_short_incident_is_one_alert_that_recovers():
    [incident] = falls([2] * 30 + [1.2] * 3 + [2] * 20, np.random.default_rng(3))
    assert (incident.since, incident.fired, incident.last, incident.ongoing) == (30, 30, 32, False)


def test_a_rise_is_no_regression():
    assert falls([2] * 30 + [2.6] * 20, np.random.default_rng(4)) == []
