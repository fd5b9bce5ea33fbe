"""People's notes on the timeline, such as "New system prompt"."""

from datetime import date

from pipeline.jobs.alert_cache import forget_alerts
from pipeline.model.conversation import Conversation
from pipeline.model.errors import ChatgaugeError
from pipeline.model.prepared import Masked
from pipeline.prepare.privacy.again import Remasker
from pipeline.prepare.privacy.mask import mask_text
from pipeline.project import Project
from pipeline.store import alerts as stored

LONGEST_NOTE = 200


def add_note(project: Project, day: date, text: str) -> int:
    """Return its number."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if not 0 < len(text) <= LONGEST_NOTE:
        raise ChatgaugeError(f"Say what changed, in 1 to {LONGEST_NOTE} characters.")
    masked = mask_text(text, project.key, {}, project.settings.privacy)
    with project.store.write() as connection:
        return stored.save_note(connection, day, masked)


def remove_note(project: Project, number: int) -> None:
    with project.store.write() as connection:
        if number not in {row.id for row in stored.read_notes(connection)}:
            raise ChatgaugeError(f"There is no note {number}. chatgauge timeline lists them.")
        stored.delete_note(connection, number)


def remask_timeline(project: Project, remasker: Remasker) -> None:
    """Mask the notes again, and drop the kept alerts, which name intents as they were."""
    nothing = Masked(Conversation(id="", messages=[]), b"", {})
    with project.store.write() as connection:
        for note in stored.read_notes(connection):
            _, [text] = remasker.remask(nothing, [note.text])
            stored.replace_note(connection, note.id, text)
    forget_alerts(project)
