"""A note that came before its conversation is masked again once the names in that are known."""

from collections.abc import Sequence

from pipeline.model.prepared import Prepared
from pipeline.prepare.privacy.mask import mask_text
from pipeline.project import Project
from pipeline.store.remasking import read_notes, replace_note


def mask_early_notes(project: Project, batch: Sequence[Prepared]) -> None:
    known = {one.masked.conversation.id: one.masked.placeholders for one in batch}
    with project.store.write() as connection:
        for id_, notes in read_notes(connection, [id_ for id_ in known if known[id_]]).items():
            for note in notes:
                text = mask_text(note.reason, project.key, known[id_], project.settings.privacy)
                if text != note.reason:
                    replace_note(connection, note, text)
