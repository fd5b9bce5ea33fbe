"""Keeps the intent model in step with what the user taught, and assigns intents."""

import json
from hashlib import sha256

from pipeline.learn.classifier import Classifier
from pipeline.learn.discover import discover
from pipeline.learn.teach import teach
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store import intents as stored

MOST_LEARNED_FROM = 20_000
BATCH_ROWS = 10_000


def assign_intents(project: Project, progress: Progress, *, relearn: bool = False) -> None:
    _learn_if_taught(project, relearn)
    with project.store.read() as connection:
        model = stored.latest_intent_model(connection)
        if model is None:
            return
        total = stored.count_unassigned(connection, model.id)
    classifier = Classifier.from_bytes(model.classifier)
    for done in range(0, total, BATCH_ROWS):
        progress("Assigning intents", done, total)
        with project.store.write() as connection:
            if rows := stored.read_unassigned(connection, model.id, BATCH_ROWS):
                intents = classifier.predict([row.opening for row in rows])
                by_id = dict(zip((row.id for row in rows), intents, strict=True))
                stored.save_assigned(connection, model.id, by_id)
                project.store.mark_dirty(connection, (row.placed_at for row in rows))


def _learn_if_taught(project: Project, relearn: bool) -> None:
    """New traffic alone never changes the model, so past intents stay as they were."""
    examples = [
        (text, name)
        for name, intent in project.settings.intents.items()
        for text in (f"{name.replace('_', ' ')}. {intent.description}", *intent.examples)
    ]
    with project.store.read() as connection:
        examples += stored.labelled_openings(connection, MOST_LEARNED_FROM)
        lesson = sha256(json.dumps(examples).encode()).hexdigest()
        model = stored.latest_intent_model(connection)
        if model and model.lesson == lesson and not relearn:
            return
        traffic = [] if examples else stored.sample_of_openings(connection, MOST_LEARNED_FROM)
    if classifier := teach(examples) if examples else discover(traffic):
        with project.store.write() as connection:
            stored.save_intent_model(connection, lesson, classifier.to_bytes())
