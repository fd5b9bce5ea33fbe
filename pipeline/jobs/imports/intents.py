"""Saves the intents that a file gives, and teaches with them."""

from pathlib import Path

from pipeline.ingest.tables.ratings import (
    read_intent_rows,
)
from pipeline.jobs.account import Account
from pipeline.jobs.imports.accounting import admit, record_import
from pipeline.jobs.intents.assigning import assign_intents
from pipeline.jobs.publish import publish
from pipeline.model.intent import OTHER
from pipeline.model.progress import Progress, no_progress
from pipeline.project import Project
from pipeline.store.conversations import find_stored
from pipeline.store.intents import read_intent_labels, save_intent_labels


def import_intents(
    project: Project, path: Path, progress: Progress = no_progress, *, name: str = ""
) -> Account:
    read = read_intent_rows(path, project.settings)
    rows, others = admit(project, read, lambda row: row[0])

    def save(account: Account) -> None:
        with project.store.write() as connection:
            known = read_intent_labels(connection)
            # "Refund" and "refund" are one intent, spelt as it was first.
            names = [OTHER, *project.settings.intents, *known.values(), *(name for _, name in rows)]
            spelling = {name.casefold(): name for name in reversed(names)}
            labels = {id_: spelling[name.casefold()] for id_, name in rows}
            changed = {id_: name for id_, name in labels.items() if known.get(id_) != name}
            save_intent_labels(project.store, connection, changed)
            account.revised = len(changed.keys() & known.keys())
            account.new = len(changed) - account.revised
            account.unmatched = len(labels) - len(find_stored(connection, labels.keys()))
        assign_intents(project, progress)
        publish(project, progress)

    return record_import(project, "import intents", name or str(path), len(rows), others, save)
