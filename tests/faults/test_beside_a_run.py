import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from multiprocessing import active_children

from pipeline.jobs import load
from pipeline.jobs.intents import assigning as intents
from pipeline.jobs.review.labels import Answer, save_correction
from pipeline.jobs.review.publishing import wait_for_labels
from pipeline.learn.classifier import Classifier
from pipeline.project import Project
from tests.support.workspace import chat


def test_ten_reviewers_who_label_throughout_a_run_lose_no_label(
    workspace, judge_server, monkeypatch
):
    workspace.load([chat(f"old{n}") for n in range(10)])
    workspace.use_judge(judge_server, 'metrics = ["utility"]')
    project, path = Project(workspace.folder), workspace.write([chat(f"c{n}") for n in range(60)])
    monkeypatch.setattr(load, "BATCH_ROWS", 10)

    def review(name):
        given = []
        while not given or not (run.done() or len(given) == 10):
            answer = Answer(name, project.metrics["utility"], "2")
            save_correction(project, id_ := f"old{len(given)}", 1, answer)
            given.append((id_, name))
            wait([run], 0.2)
        return given

    with ThreadPoolExecutor(11) as pool:
        run = pool.submit(workspace.do, "run", path)
        given = [label for its in pool.map(review, "abcdefghij") for label in its]
    run.result()
    wait_for_labels()

    people = [row for row in workspace.exported("ratings") if row["source"] == "human"]
    assert sorted((row["conversation_id"], row["rater"]) for row in people) == sorted(given)


def test_others_can_write_while_intents_are_learned_and_assigned(workspace, monkeypatch):
    calls = []

    def while_writing(function):
        def wrapped(*arguments, **options):
            with closing(
                sqlite3.connect(Project(workspace.folder).sqlite_path, timeout=0)
            ) as other:
                calls.append(other.execute("BEGIN IMMEDIATE"))
            return function(*arguments, **options)

        return wrapped

    monkeypatch.setattr(intents, "teach", while_writing(intents.teach))
    monkeypatch.setattr(Classifier, "predict", while_writing(Classifier.predict))
    workspace.configure('[intents.parcel]\nexamples = ["Where is the parcel?"]')
    workspace.load([chat("a")])
    assert len(calls) >= 4


def test_a_worker_process_that_dies_stops_the_run_and_the_next_finishes(workspace, monkeypatch):
    others, path = set(active_children()), workspace.write([chat(f"c{n}") for n in range(9)])
    save = load._Loader._save_oldest

    def kill_then_save(loader):
        for worker in set(active_children()) - others:
            worker.kill()
        save(loader)

    with monkeypatch.context() as patch:
        patch.setattr("pipeline.prepare.workers.PROCESSES_FROM_BYTES", 0)
        patch.setattr("pipeline.prepare.workers.WORKERS", 2)
        patch.setattr(load._Loader, "_save_oldest", kill_then_save)
        result = workspace.attempt("run", path)
    assert (result.code, "A worker process died" in result.err) == (1, True)

    workspace.do("run", path)
    assert len(workspace.facts()) == 9
