"""Keeps the intent model in step with what the user taught, and assigns intents."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from sqlalchemy import Row

from pipeline.learn.classifier import OPENING_ONLY, Classifier
from pipeline.learn.discover import discover
from pipeline.learn.teach import Example, teach
from pipeline.learn.texts import Texts, texts_of, texts_of_example
from pipeline.model.intent import OTHER
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store import intents as stored

MOST_LABELS = 20_000
MOST_TRAFFIC = 3_000
BATCH_ROWS = 2_000


def assign_intents(project: Project, progress: Progress, *, relearn: bool = False) -> None:
    _learn_if_taught(project, relearn, progress)
    with project.store.read() as connection:
        model = stored.latest_intent_model(connection)
        total = stored.count_unassigned(connection, model.id) if model else 0
    if model is None or not total:
        return
    classifiers = [Classifier.from_bytes(c) for c in (model.classifier, model.opening_classifier)]
    for done in range(0, total, BATCH_ROWS):
        progress("Assigning intents", done, total)
        with project.store.write() as connection:
            if rows := stored.read_unassigned(connection, model.id, BATCH_ROWS):
                texts = _texts(rows)
                intents = zip(*(one.predict(texts) for one in classifiers), strict=True)
                by_id = dict(zip((row.id for row in rows), intents, strict=True))
                stored.save_assigned(connection, model.id, by_id)
                project.store.mark_dirty(connection, (row.placed_at for row in rows))


def _learn_if_taught(project: Project, relearn: bool, progress: Progress) -> None:
    """New traffic alone never changes the model, so past intents stay as they were."""
    written = [
        (text, name)
        for name, intent in project.settings.intents.items()
        for text in (f"{name.replace('_', ' ')}. {intent.description}", *intent.examples)
    ]
    with project.store.read() as connection:
        labels = stored.arrived_labels(connection, MOST_LABELS)
        lesson = sha256(json.dumps([written, list(map(tuple, labels))]).encode()).hexdigest()
        model = stored.latest_intent_model(connection)
        if model and model.lesson == lesson and not relearn:
            return
        progress("Learning intents", 0, 1)
        labelled = stored.read_texts(connection, [label.conversation_id for label in labels])
        sample = stored.read_texts(connection, stored.unlabelled_sample(connection, MOST_TRAFFIC))
    examples: list[Example] = [
        *((texts_of_example(text), name) for text, name in written),
        *zip(_texts(labelled), (label.intent for label in labels), strict=True),
    ]
    traffic = _texts(sample)
    # Corrections add to the discovered topics. A list of the user's own replaces them.
    is_discovered = not written and all(label.is_correction for label in labels)
    keeps_topics = is_discovered and model is not None and model.is_discovered and not relearn
    if not is_discovered and (labels or traffic):
        classifier = teach(examples, traffic)
    elif topics := _topics(sample, traffic, keeps_topics):
        known = [(text, topic) for text, topic in zip(traffic, topics, strict=True) if topic]
        classifier = teach([*examples, *known])
    else:
        return
    as_read = zip(traffic, classifier.predict(traffic), strict=True)
    with project.store.write() as connection:
        stored.save_intent_model(
            connection,
            lesson=lesson,
            classifier=classifier.to_bytes(),
            opening_classifier=teach([*examples, *as_read], parts=OPENING_ONLY).to_bytes(),
            is_discovered=is_discovered,
            wants_names=model.wants_names if model and keeps_topics else is_discovered,
            learned_from=len(labels) + len(traffic),
        )


def _topics(
    sample: Sequence[Row[Any]], traffic: Sequence[Texts], as_before: bool
) -> Sequence[str | None]:
    topics = [row.read_intent for row in sample] if as_before else discover(traffic)
    return topics if topics and set(topics) - {OTHER, None} else []


def _texts(rows: Sequence[Row[Any]]) -> list[Texts]:
    return [texts_of(row.opening, row.messages) for row in rows]
