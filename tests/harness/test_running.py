import json
import math

import pytest

from tests.harness.conftest import METRICS, SIZE, number_of, truth, truthful, variants
from tests.support.judge_server import JudgeServer, error
from tests.support.workspace import chat

ONE = '[variants.one]\nmode = "consolidated"\n'


def test_a_run_asks_both_ways_as_foretold_and_a_rerun_pays_nothing(gold, judge_server):
    assert gold.json("harness", "run", "gold", "--dry-run")["total"]["calls"] == 3 * SIZE
    assert judge_server.requests == []
    report = gold.json("harness", "run", "gold")

    asked = sorted(len(request.schema["properties"]) for request in judge_server.requests)
    assert asked == [1] * 2 * SIZE + [2] * SIZE
    assert [score["exact"]["value"] for score in report["scores"]] == [1] * 4
    assert report["usage"]["consolidated"]["output_tokens"] == 200 * SIZE
    assert report["usage"]["consolidated"]["usd"] is None
    assert gold.json("harness", "run", "gold", "--call-limit", 0) == report
    assert gold.json("harness", "report") == report
    assert len(judge_server.requests) == 3 * SIZE


def test_it_sends_productions_prompt_and_writes_no_rating(gold, judge_server):
    gold.use_judge(judge_server, f"exemplar_tokens = 0\n{METRICS}")
    gold.do("harness", "run", "gold", variants(gold, ONE))
    in_harness = {json.dumps(request.body) for request in judge_server.requests}
    assert {r["status"] for r in gold.exported("ratings") if r["source"] == "judge"} == {"pending"}

    judge_server.requests.clear()
    gold.do("run")
    assert in_harness < {json.dumps(request.body) for request in judge_server.requests}


def test_a_goldset_stays_as_it_was_frozen(gold, judge_server):
    gold.configure("")
    gold.load([chat("c0", "Case 0 is about the walrus plan.", "Done.", "One more thing")])
    gold.import_rows("labels", [("c0", "accurate", "success", "rater-1", "")])
    gold.use_judge(judge_server, METRICS)

    gold.do("harness", "run", "gold", variants(gold, ONE), "--min-exact", 1)
    assert not any("One more thing" in request.prompt for request in judge_server.requests)
    assert "never changes" in gold.attempt("harness", "freeze", "gold").err
    gold.do("harness", "freeze", "few", "--from", "2026-03-11", "--metric", "accurate")
    assert [(one["name"], one["labels"]) for one in gold.json("harness", "list")] == [
        ("gold", 2 * SIZE),
        ("few", 2),
    ]


def test_one_limit_covers_all_variants_and_raising_it_finishes_the_run(gold, judge_server):
    gold.use_judge(judge_server, f"{METRICS}daily_call_limit = 15")
    path = variants(gold, f'{ONE}[variants.two]\nmode = "consolidated"\nmodel = "other"')
    assert "add --call-limit" in gold.do("harness", "run", "gold", path, "--dry-run").out
    stopped = gold.attempt("harness", "run", "gold", path, "--min-exact", 0)

    assert (stopped.code, len(judge_server.requests)) == (1, 15)
    assert "Stopped short: daily_call_limit" in stopped.err
    assert "18 of 48 answers are pending" in stopped.out
    assert gold.json("harness", "run", "gold", path, "--call-limit", 24)["complete"]
    assert len(judge_server.requests) == 2 * SIZE


def test_the_budget_is_a_hard_stop_until_it_is_raised(gold, judge_server):
    gold.use_judge(judge_server, f"{METRICS}daily_budget_usd = 0", model="gpt-6-luna")
    assert "daily_budget_usd" in gold.do("harness", "run", "gold", variants(gold, ONE)).err
    assert judge_server.requests == []

    report = gold.json("harness", "run", "gold", variants(gold, ONE), "--budget", 1)
    spent = gold.json("status")["spend"]["today"]["usd"]
    assert report["usage"]["one"]["usd"] == pytest.approx(spent) != 0


def test_a_failure_is_counted_apart_and_only_it_is_asked_again(gold, judge_server):
    def without_accuracy(request):
        answers = request.answers(task_completed=truth(number_of(request)))
        return request.reply(json.dumps(answers | {"accurate": "?"}))

    judge_server.respond = lambda r: without_accuracy(r) if number_of(r) == 0 else truthful(r)
    accurate, completed = gold.json("harness", "run", "gold", variants(gold, ONE))["scores"]
    assert (accurate["coverage"]["failed"], accurate["n"]) == (1, SIZE - 1)
    assert (accurate["exact"]["value"], completed["n"]) == (1, SIZE)
    assert "incomplete" in gold.attempt("harness", "report", "--min-kappa", 0).err

    judge_server.requests.clear()
    judge_server.respond = truthful
    gold.do("harness", "run", "gold", variants(gold, ONE), "--min-kappa", 1)
    assert [list(r.schema["properties"]) for r in judge_server.requests] == [["accurate"]]


def test_a_refused_key_stops_the_run_and_fails_no_answer(gold, judge_server):
    judge_server.respond = lambda _: error(401)
    result = gold.attempt("harness", "run", "gold", "--json")
    assert result.code == 1
    assert "refused the key" in result.err
    assert {score["coverage"]["pending"] for score in json.loads(result.out)["scores"]} == {SIZE}


def test_a_worse_definition_shows_its_flips_and_fails_the_threshold(gold, judge_server):
    judge_server.respond = lambda r: r.scored() if "Be kind." in r.prompt else truthful(r)
    path = variants(gold, '[variants.a]\n[variants.b.metrics.accurate]\ndefinition = "Be kind."')
    report = gold.json("harness", "run", "gold", path)

    assert len(judge_server.requests) == 3 * SIZE  # the other metric's calls are shared
    assert [d["exact"]["value"] for d in report["differences"]] == pytest.approx([-1 / 3, 0])
    flips = {(f["conversation_id"], f["change"], f["reason"]) for f in report["flips"]}
    assert flips == {(f"c{n}", "broke", "Why accurate.") for n in (0, 3, 6, 9)}
    failed = gold.attempt("harness", "report", "--min-kappa", 0.5)
    assert failed.code == 1
    assert "b, accurate: kappa is 0.000, under 0.5" in failed.err
    gold.do("harness", "report", "--min-kappa", 0.5, "--variant", "a")


def test_exemplars_are_the_newest_of_each_value_and_count_for_no_variant(gold, judge_server):
    taught = '[variants.taught]\nmode = "consolidated"\nexemplars = 2\nprompt = "Learn."'
    report = gold.json("harness", "run", "gold", variants(gold, ONE + taught))

    prompt = next(r.prompt for r in judge_server.requests if r.prompt.startswith("Learn."))
    assert all(text in prompt for text in ("Case 11 ", "Case 9 ", "narwhal"))
    assert {number_of(r) for r in judge_server.requests} == set(range(SIZE)) - {9, 11}
    assert {score["n"] for score in report["scores"]} == {SIZE - 2}
    assert report["complete"]


def test_a_variant_on_another_server_does_not_inherit_the_key(gold, judge_server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-private")
    gold.use_judge(judge_server, f'{METRICS}api_key_env = "MY_KEY"')
    with JudgeServer() as other:
        text = f'{ONE}[variants.two]\nmode = "consolidated"\nbase_url = "{other.url}"'
        gold.do("harness", "run", "gold", variants(gold, text))

    assert ["sk-private" in str(r.headers) for r in judge_server.requests] == [True] * SIZE
    assert ["sk-private" in str(r.headers) for r in other.requests] == [False] * SIZE


def test_confidence_from_token_probabilities_survives_the_cache(gold, judge_server):
    def with_probabilities(request):
        status, body = truthful(request)
        token = {"token": body["choices"][0]["message"]["content"], "logprob": math.log(0.63)}
        body["choices"][0]["logprobs"] = {"content": [token]}
        return status, body

    judge_server.respond = with_probabilities
    for _ in range(2):
        report = gold.json("harness", "run", "gold", variants(gold, f"{ONE}logprobs = true"))
        assert report["scores"][0]["by_confidence"][0]["confidence"] == pytest.approx(0.63)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "give each variant a table"),
        ("[variants.a", "not valid TOML"),
        ("[variants.a]\nmodle = 'x'", "variants.a.modle: is not a setting"),
        ("[variants.a]\nbase_url = 'x'", "variants.a.base_url: must be an address"),
        ("[variants.a.metrics.acurate]\ndefinition = 'x'", "neither labelled nor judged"),
        ("[variants.a]\nexemplars = 20", "nothing of gold to test on"),
        ("[variants.a]\n[variants.b]\napi_key_env = 'NO_SUCH_KEY'", "holds no key"),
    ],
)
def test_a_faulty_variant_is_explained_before_any_call(gold, judge_server, text, message):
    result = gold.attempt("harness", "run", "gold", variants(gold, text))
    assert (result.code, judge_server.requests) == (1, [])
    assert message in result.err


@pytest.mark.parametrize(("word", "calls_again"), [("walrus", SIZE), ("narwhal", 0)])
def test_remask_reaches_frozen_text_notes_and_cached_replies(gold, judge_server, word, calls_again):
    def quoting(request):
        answers = {n: a | {"reasoning": f"See {word}."} for n, a in request.answers().items()}
        return request.reply(json.dumps(answers))

    judge_server.respond = quoting
    gold.do("harness", "run", "gold", variants(gold, ONE))
    pattern = f"{word[:-1]}[{word[-1]}]"  # the settings file must not hold the word itself
    gold.use_judge(judge_server, f'{METRICS}[privacy.patterns]\nPLAN = "{pattern}"')
    gold.do("remask")

    assert word.encode() not in gold.stored_bytes()
    assert gold.json("harness", "report")["complete"]
    estimate = gold.json("harness", "run", "gold", variants(gold, ONE), "--dry-run")
    assert estimate["total"]["calls"] == calls_again
