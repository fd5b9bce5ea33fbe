"""Stored conversations whose text is in an open study.

Hiding only their model would not do: a filter by model, or their date, would give it away.
"""

from pipeline.project import Project
from pipeline.store.studies import records as stored

WITHHELD = "held back until a blind study closes"


def held_conversations(project: Project) -> frozenset[str]:
    with project.store.read() as connection:
        return stored.held_conversations(connection)
