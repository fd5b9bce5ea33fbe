"""A closed study with its seal broken. This is the only way by which a page gets the sides."""

from dataclasses import dataclass

from pipeline.model.errors import ChatgaugeError
from pipeline.model.study import CaseKey, Decision, Evaluation, JudgeVerdict, Label, Sealed, Study
from pipeline.project import Project
from pipeline.store.studies import records as stored


@dataclass(frozen=True)
class Record:
    study: Study
    sealed: Sealed
    keys: dict[int, CaseKey]
    verdicts: list[JudgeVerdict]
    decisions: list[Decision]

    def side_at(self, number: int, label: Label) -> str:
        return self.sealed.sides[self.keys[number].labels.index(label)]

    def vote(self, number: int, evaluation: Evaluation) -> int:
        """-1 for the first side, 1 for the second, 0 for a tie."""
        first, second = self.keys[number].labels
        return (evaluation.preference == second) - (evaluation.preference == first)

    def choice(self, vote: int) -> str:
        return self.sealed.sides[vote > 0] if vote else "tie"

    def people_on(self, number: int) -> dict[str, Evaluation]:
        return {
            e.name: e.evaluations[number] for e in self.study.counted if number in e.evaluations
        }


def unsealed(project: Project, name: str) -> Record:
    with project.store.read() as connection:
        study = stored.read_study(connection, name)
        if study.closed_at is None:
            raise ChatgaugeError("This study is open: its result stays sealed until it is closed.")
        return Record(
            study,
            stored.read_sealed(connection, name),
            stored.read_keys(connection, name),
            stored.read_verdicts(connection, name),
            stored.read_decisions(connection, name),
        )
