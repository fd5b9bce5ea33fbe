"""Applies today's privacy rules to what is already stored."""

from collections.abc import Sequence

from pipeline.jobs.erasing import erase_replaced_text
from pipeline.jobs.intents.assigning import assign_intents
from pipeline.jobs.local_judge import update_local_judge
from pipeline.jobs.publish import publish
from pipeline.jobs.studies.remasking import remask_studies
from pipeline.jobs.timeline_notes import remask_timeline
from pipeline.model.conversation import Conversation
from pipeline.model.prepared import Masked
from pipeline.model.progress import Progress, no_progress
from pipeline.prepare.privacy.again import Remasker
from pipeline.prepare.signals.measure import measure
from pipeline.project import Project
from pipeline.store import remasking
from pipeline.store.conversations import find_masked
from pipeline.store.database import Store
from pipeline.store.harness.remasking import frozen_conversations, remask_frozen
from pipeline.store.ratings import mark_conversations_dirty

BATCH_ROWS = 250


def remask(project: Project, progress: Progress = no_progress) -> int:
    """Return how many conversations changed, in their text or their notes.

    The erasing steps run even if none did, so that a rerun finishes an interrupted one.
    """
    store = project.store
    with project.only_run():
        remasker = Remasker(project.key, project.settings.privacy)
        with store.read() as connection:
            total = remasking.count_ids(connection)
        changed: set[str] = set()
        done = 0
        for ids in remasking.batches_of_ids(store, BATCH_ROWS):
            progress("Masking again", done, max(done, total))
            changed |= _remask_batch(store, remasker, ids)
            done += len(ids)
        changed |= _remask_goldsets(store, remasker, progress)
        remask_studies(project)
        with store.write() as connection:
            remasking.mask_intent_names(store, connection, remasker.mask_label)
        assign_intents(project, progress)
        publish(project, progress)
        update_local_judge(project, progress)
        remask_timeline(project, remasker)
        erase_replaced_text(project)
    return len(changed)


def _remask_batch(store: Store, remasker: Remasker, ids: Sequence[str]) -> set[str]:
    with store.read() as connection:
        stored, notes = find_masked(connection, ids), remasking.read_notes(connection, ids)
    conversations, new_notes = [], []
    for id_ in ids:
        before = stored.get(id_) or Masked(Conversation(id=id_, messages=[]), b"", {})
        rows = notes.get(id_, [])
        after, texts = remasker.remask(before, [row.reason for row in rows])
        if after.conversation != before.conversation:
            conversations.append((after, measure(after.conversation)))
        new_notes += [(r, text) for r, text in zip(rows, texts, strict=True) if text != r.reason]

    changed = {masked.conversation.id for masked, _ in conversations}
    changed |= {row.conversation_id for row, _ in new_notes}
    with store.write() as connection:
        for masked, measures in conversations:
            if masked.conversation.messages:
                remasking.replace_conversation(connection, masked, measures)
                remasking.drop_learned_models(store, connection)
            else:
                remasking.replace_waiting_facts(connection, masked)
        for row, text in new_notes:
            remasking.replace_note(connection, row, text)
        mark_conversations_dirty(store, connection, changed)
    return changed


def _remask_goldsets(store: Store, remasker: Remasker, progress: Progress) -> set[str]:
    """The one way in which a goldset changes: privacy outranks its being frozen."""
    with store.read() as connection:
        frozen = frozen_conversations(connection)
    changed = set()
    for done, (name, id_) in enumerate(frozen):
        progress("Masking goldsets again", done, len(frozen))
        with store.write() as connection:
            if remask_frozen(connection, name, id_, remasker.remask):
                changed.add(id_)
    return changed
