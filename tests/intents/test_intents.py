import json
import random
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.linear_model import Ridge
from sklearn.metrics import normalized_mutual_info_score

from pipeline.jobs.intents.edits import correct_intent, show_as
from pipeline.learn import ridge
from pipeline.project import Project
from pipeline.sample.generate import Scenario, simulate
from tests.support.workspace import chat

TOPICS = {
    "refund": ["I want a refund for the {}", "please refund my {}", "refund of the {}, money back"],
    "password": ["forgot my password on the {}", "password reset by {}", "my {} password is lost"],
    "delivery": ["late delivery of my {}", "the {} delivery, by courier", "delivery date for {}?"],
}
NEW_TOPIC = ["can the {} pay with crypto coins", "crypto coins accepted on the {}?"]
THINGS = ["laptop", "tablet", "camera", "printer", "speaker", "monitor", "router", "keyboard"]


def traffic(count, prefix="c", day="2026-03-02", topics=TOPICS):
    dice = random.Random(prefix)
    return [
        chat(
            f"{topic}-{prefix}{n}", dice.choice(asks).format(dice.choice(THINGS)), "Sure.", day=day
        )
        for n in range(count)
        for topic, asks in topics.items()
    ]


def intents(workspace):
    return {id_: facts["intent"] for id_, facts in workspace.facts().items()}


def topics_by_intent(workspace):
    found = {}
    for id_, intent in intents(workspace).items():
        found.setdefault(intent, set()).add(id_.split("-")[0])
    return found


@pytest.fixture(scope="module")
def simulated():
    return list(simulate(Scenario(days=6, per_day=100, planted=False)))


def test_discovered_topics_are_named_in_users_words_and_stay_as_they_are(workspace):
    workspace.load(traffic(20))
    first = intents(workspace)
    for name, [topic] in topics_by_intent(workspace).items():
        assert topic in name

    workspace.load(traffic(60, "later", "2026-03-03"))
    assert first.items() <= intents(workspace).items()
    assert set(intents(workspace).values()) == set(first.values())


def test_discovery_recovers_much_of_the_simulated_intents(workspace, simulated):
    workspace.load(one.conversation for one in simulated)
    found = intents(workspace)
    pairs = [(one.intent, found[one.conversation["id"]]) for one in simulated]
    assert normalized_mutual_info_score(*zip(*pairs, strict=True)) > 0.5


def test_ten_labels_for_each_intent_teach_the_rest(workspace, simulated):
    seen, labels = Counter(), []
    for one in simulated:
        seen[one.intent] += 1
        if seen[one.intent] <= 10:
            labels.append((one.conversation["id"], one.intent))
    workspace.load(one.conversation for one in simulated)
    workspace.import_rows("intents", labels)

    found = intents(workspace)
    assert np.mean([found[one.conversation["id"]] == one.intent for one in simulated]) > 0.8


def test_a_described_intent_takes_its_conversations_and_leaves_the_rest_as_other(workspace):
    workspace.configure('[intents.refund]\ndescription = "Wants money back."')
    workspace.load(traffic(30))
    assert topics_by_intent(workspace) == {"refund": {"refund"}, "other": {"password", "delivery"}}


def test_renames_and_merges_reach_later_conversations_and_can_be_undone(workspace):
    workspace.configure("".join(f"[intents.{name}]\n" for name in TOPICS))
    workspace.load(traffic(10))
    workspace.do("rename-intent", "refund", "Money")
    workspace.do("rename-intent", "Money", "delivery", "Orders")
    workspace.load(traffic(2, "later"))
    assert topics_by_intent(workspace) == {
        "Orders": {"refund", "delivery"},
        "password": {"password"},
    }

    show_as(Project(workspace.folder), {"delivery": "delivery"})
    assert topics_by_intent(workspace)["delivery"] == {"delivery"}
    assert "There are:" in workspace.attempt("rename-intent", "nothing", "x").err


def test_a_new_topic_is_surfaced_and_once_named_is_learned_beside_the_old_ones(workspace):
    workspace.load(traffic(40, day="2026-02-01"))
    old = intents(workspace)
    workspace.load(traffic(15, "later", "2026-03-02", TOPICS | {"crypto": NEW_TOPIC}))

    [topic] = workspace.json("report", "intents")["new_topics"]
    assert (topic["phrase"], topic["conversations"], topic["before"]) == ("crypto coins", 15, 0)

    correct_intent(Project(workspace.folder), [f"crypto-later{n}" for n in range(15)], "Crypto")
    workspace.load(traffic(3, "latest", "2026-03-03", {"crypto": NEW_TOPIC}))
    assert intents(workspace)["crypto-latest0"] == "Crypto"
    assert old.items() <= intents(workspace).items()


def test_steady_traffic_has_no_new_topic(workspace, simulated):
    workspace.load(one.conversation for one in simulated)
    assert workspace.json("report", "intents")["new_topics"] == []


def test_the_llm_names_the_topics_once_and_cannot_merge_them(workspace, judge_server):
    def respond(request):
        groups = json.loads(request.body["messages"][-1]["content"])
        names = {
            key: "Refunds" if "refund" in g["phrases"] else "Help" for key, g in groups.items()
        }
        return request.reply(json.dumps(names))

    workspace.use_judge(judge_server, "daily_sample = 0")
    judge_server.respond = respond
    workspace.load(traffic(10, topics={name: [f"about the {name}"] for name in TOPICS}))
    workspace.do("run")

    found = topics_by_intent(workspace)
    assert (found["Refunds"], len(found), "Help" in found) == ({"refund"}, 3, False)
    assert len(judge_server.requests) == workspace.json("status")["spend"]["total"]["calls"] == 1


def test_the_report_says_what_grows_and_where_most_are_let_down(workspace):
    workspace.configure("".join(f"[intents.{name}]\n" for name in TOPICS))
    surge = traffic(60, "surge", "2026-03-09", {"delivery": TOPICS["delivery"]})
    records = [*traffic(30), *traffic(30, "later", "2026-03-09"), *surge]
    workspace.load(records)
    judged = [r["id"] for r in records if r["id"][-1] in "02468"]
    workspace.import_rows(
        "verdicts", [(i, "utility", 0 if "refund" in i else 3, "j") for i in judged]
    )

    rows = workspace.json("report", "intents")["intents"]
    assert (rows[0]["intent"], rows[0]["let_down"], rows[0]["quality"]["mean"]) == ("refund", 60, 0)
    assert [row["intent"] for row in rows if row["growth"]["verdict"] == "higher"] == ["delivery"]
    assert "Growing: “delivery”" in workspace.do("report", "intents").out


@pytest.mark.parametrize("text", ["", "hi", "🙂", "我想退款", "the same words"])
def test_traffic_with_next_to_no_words_still_loads(workspace, text):
    workspace.load(chat(f"c{n}", text, text) for n in range(30))
    assert len(set(intents(workspace).values())) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_ridge_solver_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    vectors = random_array((60, 200), density=0.05, rng=rng, format="csr", dtype=np.float32)
    targets = np.eye(3, dtype=np.float32)[rng.integers(0, 3, 60)]
    importance = rng.uniform(0.1, 1, 60).astype(np.float32)
    expected = Ridge(ridge.RIDGE, fit_intercept=False).fit(vectors.toarray(), targets, importance)
    assert ridge.fit(vectors, targets, importance) == pytest.approx(expected.coef_.T, abs=0.03)
