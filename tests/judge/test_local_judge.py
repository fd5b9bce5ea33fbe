import random

import numpy as np
import pytest

from pipeline.learn.local_judge import LocalJudge
from pipeline.learn.skill import beats
from pipeline.project import Project
from pipeline.store.local_judge import read_local_model
from tests.support.workspace import chat

GOOD = ["That is arranged and confirmed.", "Done, it ships today.", "All fixed and confirmed."]
BAD = ["That cannot be found anywhere.", "Sorry, that is unavailable.", "It cannot be done, sorry."]
TOPICS = ["parcel", "invoice", "password", "voucher", "warranty"]
SETTINGS = """
[metrics.tone]
definition = "How it sounded."
choices = ["warm", "cold"]
"""


def went_well(number):
    return number % 3 > 0


def traffic(numbers):
    dice = random.Random(0)
    return [
        chat(f"c{n}", f"Help with my {dice.choice(TOPICS)}", dice.choice([BAD, GOOD][went_well(n)]))
        for n in numbers
    ]


def ratings(numbers, metric="utility", values=(0, 3), rater="kim"):
    return [(f"c{n}", metric, values[went_well(n)], rater, "") for n in numbers]


def local(workspace, metric="utility"):
    rows = (r for r in workspace.exported("ratings") if r["rater"] == "local")
    return {int(r["conversation_id"][1:]): r["value"] for r in rows if r["metric"] == metric}


@pytest.fixture
def loaded(workspace):
    workspace.configure(SETTINGS)
    workspace.load(traffic(range(150)))
    return workspace


def test_it_scores_and_flags_what_nobody_rated_and_never_stands_in_for_the_judge(loaded):
    loaded.import_rows("labels", ratings(range(60)))
    loaded.load(traffic(range(200, 206)))
    scores, facts = local(loaded), loaded.facts()
    assert len(scores) == 156
    assert all((float(score) > 1.5) == went_well(n) for n, score in scores.items())
    assert any(float(score) % 1 for score in scores.values())
    assert facts["c201"]["flag_reasons"] == "Utility: 0 (local judge)"
    assert facts["c0"]["flag_reasons"] == "Utility: 0 (people)"
    assert {fact["utility"] for fact in facts.values()} == {None}
    (found,) = loaded.json("report", "local")
    assert (found["speaks"], found["imitates"], found["alone"]["n"]) == (True, "people", 60)


def test_it_abstains_with_few_ratings_and_on_noise_and_takes_back_its_scores(loaded):
    loaded.import_rows("labels", ratings(range(30)))
    assert local(loaded) == {}
    loaded.import_rows("labels", ratings(range(60)))
    assert len(local(loaded)) == 150
    dice = random.Random(1)
    loaded.import_rows(
        "labels", [(f"c{n}", "utility", dice.randint(0, 3), "kim", "") for n in range(150)]
    )
    assert local(loaded) == {}
    assert "Abstains" in loaded.do("report", "local").out


def test_it_follows_the_judge_until_people_have_rated_enough(loaded):
    loaded.import_rows("verdicts", ratings(range(150), values=(3, 0), rater="other-judge"))
    assert float(local(loaded)[0]) > 2
    loaded.import_rows("labels", ratings(range(100)))
    assert float(local(loaded)[147]) < 1


def test_it_learns_choices_and_where_a_metric_does_not_apply(loaded):
    tone = ratings(range(90), "tone", ("cold", "warm"))
    done = ratings(range(60), "accurate", ("fail", "success"))
    loaded.load([chat(f"c{n}", "Hello there", "Hi!") for n in range(300, 330)])
    small_talk = [(f"c{n}", "accurate", "n/a", "kim", "") for n in range(300, 325)]
    loaded.import_rows("labels", [*tone, *done, *small_talk])
    assert [local(loaded, "tone")[n] for n in (147, 148)] == ["cold", "warm"]
    assert set(local(loaded, "accurate")) == set(range(150))


def test_it_calibrates_verdicts_that_know_what_the_text_does_not_show(loaded):
    dice = random.Random(2)
    truth = [dice.randint(-1, 1) for _ in range(150)]
    verdicts = [(f"c{n}", "utility", truth[n] + 2, "lenient", "") for n in range(140)]
    loaded.import_rows("verdicts", verdicts)
    loaded.import_rows("labels", [(f"c{n}", "utility", truth[n], "kim", "") for n in range(110)])
    scores = local(loaded)
    assert set(scores) == set(range(140))
    assert all(abs(float(scores[n]) - truth[n]) < 0.2 for n in range(110, 140))


def test_remask_leaves_no_word_of_the_old_text_in_its_model(loaded):
    loaded.import_rows("labels", ratings(range(60)))
    loaded.configure(f"{SETTINGS}[privacy.patterns]\nWORD = 'confirmed'")
    loaded.do("remask")
    with Project(loaded.folder).store.read() as connection:
        judge = LocalJudge.from_bytes(read_local_model(connection).weights)
    stems = judge.features.reader.vocabularies["replies"].stems
    assert ("confir" in stems, "cannot" in stems) == (False, True)


def test_two_equally_good_guesses_are_seldom_told_apart_though_users_repeat():
    dice, groups = np.random.default_rng(3), np.arange(200) // 5
    draws = dice.normal(size=(1000, 3, 40, 1))[:, :, groups]
    assert 0.005 < np.mean([beats(*three, groups) for three in draws]) < 0.045
