import json

from pipeline.jobs.studies.closing import close_study
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project
from pipeline.store.erasing import WITH_THE_CONVERSATION, WITH_THE_TEXT
from tests.forgetting.conftest import HERS, USER, WORD, all_bytes, hers, others
from tests.support.engines import SWITCH
from tests.support.workspace import chat

SET_ASIDE = "records of forgotten users and conversations"


def traces_of_her(workspace):
    content, key = all_bytes(workspace), Project(workspace.folder).key
    return [one for one in (WORD[:6], "hers-", USER, key.user(USER)) if one.encode() in content]


def run(name, trace, question, **metadata):
    """One LangSmith run."""
    return {
        "id": name,
        "trace_id": trace,
        "run_type": "llm",
        "start_time": f"2026-03-02T12:00:0{name[-1]}Z",
        "inputs": {"messages": [{"role": "user", "content": question}]},
        "outputs": {"messages": [{"role": "assistant", "content": "I will look into that."}]},
        "extra": {"metadata": metadata},
    }


def test_no_byte_of_a_forgotten_user_is_left_and_nothing_brings_it_back(lived_in):
    rows, before = lived_in.stored_rows(), lived_in.facts()
    tables = {table.name for table in (*WITH_THE_TEXT, *WITH_THE_CONVERSATION)}
    unreached = {name for name in tables if "hers-" not in repr(rows[name])}
    assert unreached <= {"waiting_facts", "intent_label", "exemplar_removed", "study_reply"}
    assert "gnome" in before[HERS[1]]["intent"]
    assert {model for id_, model in rows["model_source"] if id_ in HERS} == {"intents", "local"}

    assert "Erased 4 conversations." in lived_in.do("forget", "--user", USER).out
    assert not traces_of_her(lived_in)
    assert b"gnome" not in all_bytes(lived_in)
    after = lived_in.facts()
    assert after.keys() == before.keys() - {*HERS}
    renames = {(before[id_]["intent"], facts["intent"]) for id_, facts in after.items()}
    assert len(renames) == len(dict(renames)) == len({new for _, new in renames}) > 1
    assert all(old == new or "gnome" in old for old, new in renames)
    rows = lived_in.stored_rows()
    assert rows["intent_model"][0].classifier
    assert rows["local_model"][0].weights

    (table := lived_in.inputs / "again.csv").write_text(
        f"conversation_id,role,text\n{HERS[0]},user,my {WORD}\n{HERS[0]},assistant,Sorry.\n"
    )
    newer = chat("hers-new", f"the {WORD} again", "Sorry.", day="2031-01-01", user_id=USER)
    said = lived_in.do("run", lived_in.write([*others(), *hers(), newer]), table).out
    assert "Read 72: 0 new" in said
    assert f"{SET_ASIDE} (6)" in said
    for what, row in {
        "labels": ("hers-new", "utility", 1, "bo", WORD),
        "surveys": (HERS[1], 3),
        "intents": (HERS[2], WORD),
    }.items():
        assert f"{SET_ASIDE} (1)" in lived_in.import_rows(what, [row]).out
    results = [
        {"custom_id": json.loads(line)["custom_id"], "response": {"status_code": 200, "body": body}}
        for line in (lived_in.inputs / "requests.jsonl").read_text().splitlines()
        for body in [{"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}]
    ]
    assert "failed 76" in lived_in.do("batch", "read", lived_in.write(results, "out.jsonl")).out
    assert not traces_of_her(lived_in)

    close_study(Project(lived_in.folder), "open")
    for name, prompts in (("closed", 2), ("open", 1)):
        assert lived_in.json("study", "show", name)["result"]["prompts"] == prompts
        lived_in.do("study", "export", name, lived_in.inputs / f"{name}.zip")
    assert lived_in.json("harness", "report")["goldset"]["conversations"] == 12


def test_an_interrupted_forget_is_finished_by_another_or_by_a_run(workspace, monkeypatch):
    workspace.load([chat("c1"), *hers()])

    def stop(*_):
        raise ChatgaugeError("Stopped.")

    for step in ("sweep", "publish", "erase_replaced_text"):
        with monkeypatch.context() as patched:
            patched.setattr(f"pipeline.jobs.forgetting.forget.{step}", stop)
            assert workspace.attempt("forget", "--user", USER).code == 1
    assert workspace.stored_rows()["unfinished_erasure"]
    workspace.do("run")
    assert not traces_of_her(workspace)
    assert list(workspace.facts()) == ["c1"]


def test_forgetting_whom_no_model_read_leaves_the_models_and_other_days_alone(lived_in):
    lived_in.load([chat("late", day="2025-01-20", user_id="late-user")])
    before = lived_in.stored_rows()
    lived_in.do("forget", "--user", lived_in.facts()["late"]["user_id"])
    after = lived_in.stored_rows()
    assert "late" not in lived_in.facts()
    assert all(after[name] == before[name] for name in ("intent_model", "local_model"))
    republished = set(after["published_day"]) - set(before["published_day"])
    assert {f"{day:%Y-%m}" for day, _ in republished} == {"2025-01"}


def test_parts_of_a_forgotten_conversation_go_whenever_they_arrive(workspace):
    workspace.load([chat("c1")])
    workspace.do("forget", "--user", USER)
    workspace.load([run("r1", "hers-t1", WORD), run("r2", "hers-t2", f"{WORD} too")])
    workspace.import_rows("labels", [("hers-t2", "utility", 1, "ana", WORD)])
    # The first turns out to be hers, and the second a part of a thread.
    workspace.load(
        [
            run("r3", "hers-t1", "More.", user_id=USER),
            run("r4", "hers-t2", "So?", thread_id="hers-a"),
        ]
    )
    assert set(workspace.facts()) == {"c1", "hers-a"}
    workspace.do("forget", "--conversation", "hers-a")
    late = [run("r5", "hers-t1", WORD), run("r6", "hers-t2", WORD)]
    assert f"{SET_ASIDE} (2)" in workspace.load(late).out
    assert not traces_of_her(workspace)


def test_a_conversation_with_no_id_is_known_again_by_its_text(workspace):
    workspace.load([chat(None, WORD, "Sorry.", user_id="ann"), chat(None, WORD, "Sorry.")])
    [hers_id] = [id_ for id_, facts in workspace.facts().items() if facts["user_id"]]
    workspace.do("forget", "--conversation", hers_id)
    grown = chat(None, WORD, "Sorry.", "Hello?", user_id="ann", model="from-another-export")
    said = workspace.load([grown, chat(None, WORD, "Sorry.", user_id="bo")]).out
    assert "1 new" in said
    assert f"{SET_ASIDE} (1)" in said
    assert len(workspace.facts()) == 2


def test_allow_new_reads_only_what_starts_later(workspace):
    workspace.load(hers()[:1])
    workspace.do("forget", "--user", USER, "--allow-new")
    workspace.load([*hers(), chat("later", day="2099-01-01", user_id=USER)])
    assert list(workspace.facts()) == ["later"]


def test_ids_come_from_files_as_people_save_them_and_mistakes_erase_nothing(workspace):
    if not SWITCH:
        assert "no project" in workspace.attempt("forget", "--user", USER).err
    workspace.load([chat(f"c{n}", user_id=f"auth0|{n}") for n in range(4)])
    (users := workspace.inputs / "users.txt").write_text("auth0|0\r\n\r\ntypo\r\n", "utf-16")
    (ids := workspace.inputs / "ids.csv").write_text("Asked;Conversation ID\nMonday;c1\n")
    files = "--users-from", users, "--conversations-from", ids
    assert workspace.attempt("forget").code == 2
    assert "has no column user_id" in workspace.attempt("forget", "--users-from", ids).err
    assert "2 conversations would be erased" in workspace.do("forget", *files, "--dry-run").out
    assert workspace.json("forget", *files, "--conversation", "c2") == {
        "conversations": 3,
        "already_forgotten": 0,
        "unmatched": 1,
    }
    assert list(workspace.facts()) == ["c3"]


def test_restoring_an_older_backup_does_not_bring_a_user_back(workspace):
    workspace.load([chat("c1"), *hers()])
    workspace.do("backup", backup := workspace.inputs / "backup.zip")
    workspace.do("forget", "--user", USER)
    workspace.do("restore", backup, "--replace")
    assert not traces_of_her(workspace)
    assert list(workspace.facts()) == ["c1"]
