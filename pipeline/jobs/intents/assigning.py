"""Keeps the intent model in step with what the user taught, and assigns intents."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Row

from pipeline.learn.classifier import OPENING_ONLY, Classifier
from pipeline.learn.discover import discover
from pipeline.learn.teach import Example, teach
from pipeline.learn.texts import Texts, texts_of, texts_of_example
from pipeline.model.intent import OTHER
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store import intents as stored
from pipeline.store.model_sources import record_sources

MOST_LABELS = 20_000
MOST_TRAFFIC = 3_000
BATCH_ROWS = 2_000


def assign_intents(project: Project, progress: Progress, *, relearn: bool = False) -> None:
    _learn_if_taught(project, relearn, progress)
    with project.store.read() as connection:
        model = stored.latest_intent_model(connection)
        total = stored.count_unassigned(connection, model.id) if model else 0
    if model is None or not model.classifier or not total:
        return
    classifiers = [Classifier.from_bytes(c) for c in (model.classifier, model.opening_classifier)]
    for done in range(0, total, BATCH_ROWS):
        progress("Assigning intents", done, total)
        with project.store.read() as connection:
            rows = stored.read_unassigned(connection, model.id, BATCH_ROWS)
        if rows:
            texts = _texts(rows)
            intents = zip(*(one.predict(texts) for one in classifiers), strict=True)
            with project.store.write() as connection:  # only now, or reviewers would wait
                stored.save_assigned(project.store, connection, model.id, rows, intents)


def lesson_of(project: Project, connection: Connection) -> str:
    """A hash of all that the user has taught."""
    labels = list(map(tuple, stored.arrived_labels(connection, MOST_LABELS)))
    return sha256(json.dumps([_written(project), labels]).encode()).hexdigest()


def _learn_if_taught(project: Project, relearn: bool, progress: Progress) -> None:
    """New traffic alone never changes the model, so past intents stay as they were. They also do
    when it is learned again only because it had read what is now forgotten."""
    written = _written(project)
    with project.store.read() as connection:
        lesson, model = lesson_of(project, connection), stored.latest_intent_model(connection)
        is_same_lesson = model is not None and model.lesson == lesson and not relearn
        if model and model.classifier and is_same_lesson:
            return
        progress("Learning intents", 0, 1)
        labels = stored.arrived_labels(connection, MOST_LABELS)
        intents = {label.conversation_id: label.intent for label in labels}
        labelled = stored.read_texts(connection, intents)
        sample = stored.read_texts(connection, stored.unlabelled_sample(connection, MOST_TRAFFIC))
    examples: list[Example] = [
        *((texts_of_example(text), name) for text, name in written),
        *zip(_texts(labelled), (intents[row.id] for row in labelled), strict=True),
    ]
    traffic = _texts(sample)
    as_before = [(text, row.read_intent) for text, row in zip(traffic, sample, strict=True)]
    # Corrections add to the discovered topics. A list of the user's own replaces them.
    is_discovered = not written and all(label.is_correction for label in labels)
    had_topics = model is not None and model.is_discovered and not relearn
    has_topics = any(topic not in (OTHER, None) for _, topic in as_before)
    keeps_topics = is_discovered and had_topics and has_topics
    if keeps_topics:
        classifier = teach([*examples, *((text, topic) for text, topic in as_before if topic)])
        as_read = classifier.predict(traffic)
    elif is_discovered:
        if not (found := discover(traffic, examples)):
            return
        classifier, as_read = found
    else:
        # Where examples have expired, what was read as their intent stands in for them.
        lost = {intents[id_] for id_ in intents.keys() - {row.id for row in labelled}}
        examples += [(text, intent) for text, intent in as_before if intent in lost]
        if not (examples and (labelled or traffic)):
            return
        classifier = teach(examples, traffic)
        as_read = classifier.predict(traffic)
    opening_classifier = teach([*examples, *zip(traffic, as_read, strict=True)], parts=OPENING_ONLY)
    assigned = zip(as_read, opening_classifier.predict(traffic), strict=True)
    is_same = is_same_lesson and (keeps_topics or not is_discovered)
    with project.store.write() as connection:
        if record_sources(connection, "intents", [row.id for row in (*labelled, *sample)]):
            model_id = stored.save_intent_model(
                connection,
                is_new_version=not is_same,
                lesson=lesson,
                classifier=classifier.to_bytes(),
                opening_classifier=opening_classifier.to_bytes(),
                is_discovered=is_discovered,
                wants_names=model.wants_names if model and keeps_topics else is_discovered,
                learned_from=len(labelled) + len(traffic),
            )
            if sample and not is_same:  # these need not be read a second time
                stored.save_assigned(project.store, connection, model_id, sample, assigned)


def _written(project: Project) -> list[tuple[str, str]]:
    return [
        (text, name)
        for name, intent in project.settings.intents.items()
        for text in (f"{name.replace('_', ' ')}. {intent.description}", *intent.examples)
    ]


def _texts(rows: Sequence[Row[Any]]) -> list[Texts]:
    return [texts_of(row.opening, row.messages) for row in rows]
