"""What the judge is shown as examples."""

from dataclasses import dataclass
from datetime import datetime

from pipeline.judge.exemplars import by_conversation, tokens_of
from pipeline.model.exemplar import Exemplar
from pipeline.project import Project
from pipeline.store.exemplars import last_picked, read_removed


@dataclass(frozen=True)
class ExemplarReport:
    conversations: list[list[Exemplar]]
    tokens: int
    token_limit: int
    picked_at: datetime | None
    removed: list[str]

    @property
    def in_words(self) -> str:
        if not self.token_limit:
            return "Exemplars are off: exemplar_tokens is 0 under [judge] in chatgauge.toml."
        if not self.conversations or self.picked_at is None:
            return "The judge has no exemplars. They are picked from people's labels and surveys."
        count = len(self.conversations)
        return (
            f"The judge is shown {count} rated conversation{'s' * (count != 1)}, in about "
            f"{self.tokens:,} of {self.token_limit:,} tokens. Picked on {self.picked_at:%b %d, %Y}."
        )


def exemplar_report(project: Project) -> ExemplarReport:
    project.reread_exemplars()
    with project.store.read() as connection:
        picked_at, removed = last_picked(connection), read_removed(connection)
    shown = project.rubric.exemplars
    return ExemplarReport(
        by_conversation(shown),
        tokens_of(shown),
        project.settings.judge.exemplar_tokens,
        picked_at and picked_at.astimezone(project.settings.zone),
        sorted(removed),
    )
