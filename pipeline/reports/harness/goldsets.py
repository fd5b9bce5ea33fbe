"""The goldsets of a project, and one case from one of them."""

from dataclasses import dataclass

from pipeline.model.conversation import Message
from pipeline.model.harness import Goldset, HarnessRun, Label, Result
from pipeline.project import Project
from pipeline.store.harness.goldsets import read_goldsets, read_labels, read_texts
from pipeline.store.harness.runs import count_results, read_results, read_runs


@dataclass(frozen=True)
class Listed:
    goldset: Goldset
    run: HarnessRun | None
    results: int  # of that run, so far


@dataclass(frozen=True)
class Case:
    messages: list[Message]
    labels: list[Label]
    results: list[Result]


def list_goldsets(project: Project) -> list[Listed]:
    """The one that was run last comes first, and those never run come last."""
    with project.store.read() as connection:
        goldsets, runs = read_goldsets(connection), read_runs(connection)
        counts = count_results(connection)
    listed = [Listed(one, runs.get(name), counts.get(name, 0)) for name, one in goldsets.items()]
    return sorted(listed, key=lambda one: -one.run.run_id if one.run else 0)


def read_case(project: Project, name: str, id_: str, metric: str) -> Case:
    with project.store.read() as connection:
        return Case(
            read_texts(connection, name, id_)[id_].messages,
            [label for label in read_labels(connection, name, id_) if label.metric == metric],
            [result for result in read_results(connection, name, id_) if result.metric == metric],
        )
