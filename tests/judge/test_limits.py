from types import SimpleNamespace

from tests.support.workspace import chat

PRICED_MODEL = "gpt-6-luna"


def test_the_call_limit_is_a_hard_stop_that_serves_the_newest_day_first(workspace, judge_server):
    workspace.use_judge(judge_server, "daily_call_limit = 3")
    records = [chat(f"{day}-{n}", day=f"2026-03-0{day}") for day in (1, 2) for n in range(3)]
    out = workspace.load(records).out
    workspace.do("run")

    assert "pending 3; spent unknown" in out
    assert len(judge_server.requests) == 3
    assert {f["day"] for f in workspace.facts().values() if f["utility"]} == {"2026-03-02"}


def test_spending_never_passes_the_daily_budget(workspace, judge_server):
    workspace.use_judge(judge_server, "daily_budget_usd = 0.02", model=PRICED_MODEL)
    assert "daily_budget_usd" in workspace.load([chat(f"c{n}") for n in range(200)]).out
    workspace.do("run")

    spend = workspace.json("status")["spend"]["today"]
    assert 0.01 < spend["usd"] <= 0.02
    assert spend["calls"] == len(judge_server.requests) < 200


def test_the_openai_key_goes_to_another_server_only_if_named(workspace, judge_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    workspace.use_judge(judge_server)
    workspace.load([chat("a")])
    workspace.use_judge(judge_server, 'api_key_env = "OPENAI_API_KEY"')
    workspace.load([chat("b")])

    assert ["sk-private" in str(r.headers) for r in judge_server.requests] == [False, True]
    assert b"sk-private" not in workspace.stored_bytes()


def test_a_key_never_goes_over_plain_http_to_another_machine(workspace, judge_server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-private")
    # This spelling is not recognised as local, yet could reach only the test's own server.
    elsewhere = SimpleNamespace(url=judge_server.url.replace("127.0.0.1", "127.1"))
    workspace.use_judge(elsewhere, 'api_key_env = "MY_KEY"')

    assert "plain HTTP" in workspace.attempt("run", workspace.write([chat("a")])).err
    assert judge_server.requests == []


def test_a_missing_key_is_named_and_the_conversations_are_kept(workspace, judge_server):
    workspace.use_judge(judge_server, 'api_key_env = "NO_SUCH_KEY"')
    assert "$NO_SUCH_KEY holds no key" in workspace.attempt("run", workspace.write([chat("a")])).err
    assert list(workspace.facts()) == ["a"]
