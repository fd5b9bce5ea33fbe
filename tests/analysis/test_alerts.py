"""Quick versions of benchmarks/alerts.py, and the cases that it leaves out."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from benchmarks import alert_speed
from benchmarks.alert_traffic import FIRST_DAY, WATCHED, World, simulate
from benchmarks.alerts import QUARTER, RESTLESS, WARM_UP, days_until, fired_on, with_drop
from pipeline.analysis.estimates import SUMS
from pipeline.analysis.incidents.alerts import findings
from pipeline.analysis.judge_steps import shifted

SMALL = World(days=60, per_day=300)


def on(day):
    return FIRST_DAY + timedelta(day)


def between(first, last):
    return pl.col("day").is_between(on(first), on(last))


@pytest.fixture(scope="module")
def steady():
    return simulate(SMALL, seed=1)


def described(found):
    return [
        (
            one.moves[0].watched.series.metric,
            str(one.moves[0].segment),
            (one.since - FIRST_DAY).days,
            None if one.ongoing else (one.last_day - FIRST_DAY).days,
        )
        for one in found
    ]


def after(project, *falls):
    """The alerts, with utility alone lowered by each (amount, where)."""
    watched, sums, offsets, traffic = project
    sums = sums.filter(series=0)
    for amount, where in falls:
        sums = shifted(sums, pl.when(where).then(amount).otherwise(0))
    return described(findings(watched, sums, offsets, traffic))


def with_volume(project, factor):
    watched, sums, offsets, traffic = project
    scaled = traffic.with_columns((pl.col("n", "dated") * factor).round()).filter(pl.col("n") > 0)
    return described(findings(watched, sums.clear(), offsets, scaled))


def test_the_simulation_has_the_spread_and_the_drop_that_it_claims():
    world = World(days=40, judged=2000, per_day=2000, drop=0.2, drop_days=range(20, 40))
    utility = simulate(world, 0)[1].filter(series=0)
    before, during = (utility.filter(between(first, first + 19)).sum() for first in (0, 20))
    mean = (before["u"] / before["v"]).item()
    assert mean - (during["u"] / during["v"]).item() == pytest.approx(0.2, abs=0.03)
    assert (before["uu"] / before["vv"]).item() - mean**2 == pytest.approx(1.1**2, abs=0.1)


def test_a_restless_project_has_at_most_one_false_alarm_a_quarter():
    world = replace(RESTLESS, days=WARM_UP + QUARTER, mix_shift_day=30, judge_change_day=50)
    world = replace(world, rollout_day=70)
    assert np.mean([len(findings(*simulate(world, seed))) for seed in range(6)]) <= 1


def test_a_drop_of_a_fifth_of_a_point_is_caught_in_a_median_of_three_days():
    worlds = [with_drop(RESTLESS, seed) for seed in range(5)]
    days = [days_until(fired_on(findings(*simulate(w, i))), w) for i, w in enumerate(worlds)]
    assert np.median(days) <= 3


def test_an_outage_is_one_alert_across_all_that_it_moves():
    world = replace(SMALL, drop=1.2, drop_days=range(40, 43), drop_agent="billing")
    found = findings(*simulate(world, 2))
    assert described(found) == [("utility", "agent=billing", 40, 42)]
    assert {"resolved", "asked_for_human"} < {m.watched.series.metric for m in found[0].moves}
    assert found[0].moves[0].change == pytest.approx(-1.4, abs=0.4)


def test_a_lasting_drop_never_becomes_the_baseline():
    project = simulate(replace(SMALL, days=200), 3)
    assert after(project, (0.4, between(30, 200))) == [("utility", "all", 30, None)]


def test_a_further_fall_is_a_new_alert(steady):
    found = after(steady, (0.4, between(20, 60)), (0.6, between(45, 60)))
    assert found == [("utility", "all", 20, None), ("utility", "all", 45, None)]


def test_a_further_fall_recovers_with_the_incident_around_it():
    project = simulate(replace(SMALL, days=90), 1)
    found = after(project, (0.4, between(20, 60)), (0.8, between(40, 60)))
    assert found == [("utility", "all", 20, 60), ("utility", "all", 40, 60)]


def test_each_of_many_incidents_in_a_long_history_is_found():
    spells = [(40, 42), (100, 101), (230, 520), (560, 563), (640, 641)]
    project = alert_speed.simulate(alert_speed.Shape(days=650, per_day=200, series=1), seed=1)
    found = after(project, *((-0.3, between(*days)) for days in spells))
    assert found == [("s0", "all", *days) for days in spells]


def test_conversations_that_come_in_bunches_count_for_less_and_an_outage_still_shows():
    watched, sums, offsets, traffic = simulate(World(days=120, per_day=50), 1)
    copied = sums.with_columns(pl.col("n", *SUMS) * 55)
    project = watched, copied, offsets, traffic.with_columns(pl.col("n", "dated") * 55)
    assert len(findings(*project)) <= 2
    assert after(project, (1.5, between(80, 82))) == [("utility", "all", 80, 82)]


def test_a_second_outage_is_not_hidden_by_the_first(steady):
    found = after(steady, (2, between(20, 22)), (0.5, between(30, 32)))
    assert found == [("utility", "all", 20, 22), ("utility", "all", 30, 32)]


def test_an_outage_that_only_half_recovers_stays_one_alert(steady):
    found = after(steady, (2, between(30, 31)), (0.35, between(32, 60)))
    assert found == [("utility", "all", 30, None)]


def test_a_good_spell_and_its_end_are_no_alerts_but_losing_a_lasting_gain_is(steady):
    assert after(steady, (-1, between(25, 29))) == []
    assert after(steady, (-0.6, between(15, 44))) == [("utility", "all", 45, None)]


@pytest.mark.parametrize(
    ("where", "segment"),
    [(pl.col("opening_intent") == "intent-4", "intent=intent-4"), (pl.lit(True), "all")],
)
def test_the_alert_names_the_segment_that_fell(steady, where, segment):
    assert after(steady, (1, where & between(40, 44))) == [("utility", segment, 40, 44)]


def test_a_worse_new_model_is_named_until_it_is_withdrawn():
    watched, sums, offsets, traffic = simulate(replace(SMALL, rollout_day=30), 4)
    is_new = pl.col("model") == "model-1"
    assert after((watched, sums, offsets, traffic), (0.7, is_new)) == [
        ("utility", "model=model-1", 30, None)
    ]
    sums, traffic = (frame.filter(~is_new | between(0, 39)) for frame in (sums, traffic))
    found = after((watched, sums, offsets, traffic), (0.7, is_new))
    assert found[0] == ("utility", "model=model-1", 30, 39)


def test_weekends_that_are_always_bad_are_no_alerts(steady):
    assert after(steady, (0.8, pl.col("day").dt.weekday() > 5)) == []


def test_a_judge_whose_step_was_never_measured_starts_afresh():
    watched, sums, offsets, traffic = simulate(replace(SMALL, judge_change_day=25), 5)
    unmeasured = offsets.with_columns(offset=0.0, era="judge_order")
    found = after((watched, sums, unmeasured, traffic), (1, between(45, 47)))
    assert found == [("utility", "all", 45, 47)]


def test_an_alert_fires_on_the_day_that_a_daily_run_would_have_raised_it(steady):
    watched, sums, offsets, traffic = steady
    sums = shifted(sums.filter(series=0), pl.when(between(40, 60)).then(0.22).otherwise(0))

    def fired_by(last):
        known = (frame.filter(pl.col("day") <= last) for frame in (sums, traffic))
        return [one.day for one in findings(watched, next(known), offsets, next(known))]

    [day] = fired_by(date.max)
    assert (fired_by(day - timedelta(1)), fired_by(day)) == ([], [day])


@pytest.mark.parametrize(
    ("where", "factor", "expected"),
    [
        (between(40, 43), 0.3, [("volume", "all", 40, 43)]),
        (between(40, 40), 0, [("volume", "all", 40, 40)]),
        (between(20, 60), 3, [("volume", "all", 20, None)]),
        (between(20, 40), 0.3, [("volume", "all", 20, 40)]),
        (
            between(40, 60) & (pl.col("agent") == "account"),
            0,
            [("volume", "agent=account", 40, None)],
        ),
        (between(40, 60) & (pl.col("agent") == "account"), 0.3, []),
        (between(40, 40) | between(59, 59), 0.2, []),
        (pl.col("day").dt.weekday() > 5, 0, []),
    ],
)
def test_only_a_large_change_of_volume_is_an_alert(steady, where, factor, expected):
    assert with_volume(steady, pl.when(where).then(factor).otherwise(1)) == expected


def test_a_mistyped_year_changes_nothing(steady):
    watched, sums, offsets, traffic = steady
    strays = [traffic.head(1).with_columns(day=date(year, 1, 1)) for year in (1970, 9999)]
    project = watched, sums, offsets, pl.concat([traffic, *strays])
    assert after(project, (1, between(40, 42))) == [("utility", "all", 40, 42)]


def test_a_constant_series_raises_nothing(steady):
    _, sums, offsets, traffic = steady
    v, vv = pl.col("v"), pl.col("vv")
    constant = sums.filter(series=0).with_columns(u=0.1 * v, uu=0.01 * vv, uv=0.1 * vv)
    assert findings(WATCHED, constant, offsets, traffic) == []
