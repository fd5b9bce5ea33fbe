"""Short runs of the simulations in benchmarks/people.py."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pipeline.analysis.correction_weights import weigh_cells
from pipeline.analysis.nps_calibration import calibrate
from tests.analysis import simulation as sim


@pytest.mark.parametrize(("name", "labels"), [("Scale", 30), ("Rate of 70%", 50)])
def test_the_corrected_score_covers_peoples_mean_and_is_worth_twice_the_labels(name, labels):
    found = sim.plain_trials(replace(sim.PLAIN[name], labels=labels), 600)
    assert found.correlation == pytest.approx(0.75, abs=0.02)
    # Three simulation standard errors. The benchmark measures it more finely.
    assert found.coverage == pytest.approx(0.95, abs=0.027)
    assert found.width < 1.05


@pytest.mark.parametrize("name", ["The same, labels drawn from the sample", "A new judge halfway"])
def test_uneven_sampling_and_a_new_judge_do_not_bias_the_corrected_score(name):
    # With this many labels, a bias of a tenth of a point would miss nearly every time.
    world = replace(sim.AWKWARD[name], labels=1000)
    assert sim.corrected_trials(world, 10).coverage > 0.75


def test_labels_stand_for_the_days_that_they_were_drawn_from():
    labels = [20] * 7 + [2] * 7 + [0] * 14
    cells = pl.DataFrame({"day": range(28), "agent": "a", "model": "m", "n": 100, "labels": labels})
    assert weigh_cells(cells)["weight"].to_list() == [5] * 7 + [50] * 7 + [0] * 14


def test_days_that_have_no_label_by_chance_are_still_covered():
    rng, whole = np.random.default_rng(0), []
    for labels in rng.multinomial(30, [1 / 60] * 60, 100):
        cells = pl.DataFrame({"day": range(60), "agent": "a", "model": "m", "n": 50})
        whole.append(weigh_cells(cells.with_columns(labels=labels))["weight"].min() > 0)
    assert np.mean(whole) >= 0.97


def test_a_fall_in_agreement_is_called_and_steady_agreement_is_not():
    world = replace(sim.PLAIN["Scale"], labels=300)
    assert sim.fall_trials(world, world.correlation, 5) == 0
    assert sim.fall_trials(world, 0.2, 5) >= 0.8


def test_calibration_at_least_halves_the_distance_on_held_out_surveys():
    raw, calibrated, _ = np.array([sim.nps_trial(300, seed) for seed in range(10)]).T
    assert (calibrated < raw / 2).all()


def test_a_calibration_that_no_longer_holds_is_not_passed_by_its_own_surveys():
    pairs = pl.DataFrame(
        {"day": range(100), "user_key": range(100), "predicted": 9, "survey": [3] * 50 + [9] * 50}
    )
    held_out = calibrate(pairs).held_out
    assert (held_out.raw_distance, held_out.calibrated_distance, held_out.helps) == (0, 1, False)
