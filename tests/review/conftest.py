import pytest

from pipeline.jobs.publish import open_warehouse
from pipeline.jobs.review.dealer import Dealer
from pipeline.jobs.review.holds import Holds
from pipeline.jobs.review.publishing import wait_for_labels
from pipeline.jobs.review.sitting import Sitting
from pipeline.project import Project
from pipeline.store.ratings import read_peoples_labels
from tests.support.workspace import chat


class Team:
    """Reviewers who share one dashboard."""

    def __init__(self, workspace):
        self.workspace, self.holds = workspace, Holds()

    @property
    def project(self):
        return Project(self.workspace.folder)

    def load(self, count, day="2026-03-02"):
        self.workspace.load([chat(f"{day}-{n}", day=day) for n in range(count)])
        return [f"{day}-{n}" for n in range(count)]

    def warehouse(self):
        wait_for_labels()
        return open_warehouse(self.project)

    def sit(self, rater, queue="random", metrics=("utility",)):
        project = self.project
        asked = [project.metrics[name] for name in metrics]
        sitting = Sitting(Dealer(project, rater, queue, asked, self.holds, self.warehouse))
        sitting.fill()
        return sitting

    def label(self, sitting, count=None, value="2"):
        """Answer so many questions, or all that are left, and return their cards."""
        cards = []
        while sitting.hand and len(cards) != count:
            cards.append(card := sitting.hand[0])
            sitting.give_answer(card.id, card.metrics[0].name, value)
            sitting.fill()
        return cards

    def labels(self, *columns):
        with self.project.store.read() as connection:
            labels = read_peoples_labels(connection, None, None)
        return sorted(tuple(getattr(label, column) for column in columns) for label in labels)


@pytest.fixture
def team(workspace, monkeypatch):
    # As in a large project, labels gather until a reader waits for them.
    monkeypatch.setattr("pipeline.jobs.review.publishing.REST_PER_SECOND_OF_WORK", 1_000)
    yield Team(workspace)
    wait_for_labels()
