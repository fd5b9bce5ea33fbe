"""Copies the labelled conversations and their labels, as they now stand, into a goldset."""

import re
from collections.abc import Collection
from datetime import date

from pipeline.model.errors import ChatgaugeError
from pipeline.model.harness import Goldset, Label
from pipeline.model.metric import NOT_APPLICABLE
from pipeline.model.rating import standing
from pipeline.project import Project
from pipeline.store.conversations import find_masked, find_stored
from pipeline.store.harness.goldsets import read_goldsets, require_goldset, save_goldset
from pipeline.store.ratings import read_peoples_labels

_NAME = re.compile(r"\w[\w.-]{0,59}")


def freeze(
    project: Project,
    name: str,
    first_day: date | None = None,
    last_day: date | None = None,
    metrics: Collection[str] = (),
) -> tuple[Goldset, int]:
    """Also return how many of the labels were given before their conversation was revised."""
    if not _NAME.fullmatch(name):
        raise ChatgaugeError("A goldset's name has up to 60 letters, digits, dots and dashes.")
    if unknown := sorted(set(metrics) - project.metrics.keys()):
        raise ChatgaugeError(
            f"There is no metric {unknown[0]}. Use one of: {', '.join(project.metrics)}."
        )
    allowed = {
        metric.name: {*metric.values, NOT_APPLICABLE}
        for metric in project.metrics.values()
        if not metrics or metric.name in metrics
    }
    store = project.store
    start = store.span_of(first_day)[0] if first_day else None
    end = store.span_of(last_day)[1] if last_day else None
    with store.write() as connection:
        if name in read_goldsets(connection):
            raise ChatgaugeError(f"The goldset {name} exists and never changes. Pick another name.")
        found = standing(
            label
            for label in read_peoples_labels(connection, start, end)
            if label.answer in allowed.get(label.metric, ())
        )
        if not found:
            raise ChatgaugeError(
                "There are no labels to freeze. Widen the dates or the metrics, or add labels "
                "on the Review page or with chatgauge import labels FILE."
            )
        labels = [
            Label(r.conversation_id, r.metric, r.rater, r.answer, r.reason or "", r.rated_at)
            for r in found
        ]
        labelled = {label.metric for label in labels}
        texts = find_masked(connection, {label.conversation_id for label in labels})
        kept = [metric for metric in project.metrics.values() if metric.name in labelled]
        save_goldset(connection, name, kept, texts.values(), labels)
        stored = find_stored(connection, texts)
        on_earlier_text = sum(r.revision < stored[r.conversation_id].revision for r in found)
        return require_goldset(connection, name), on_earlier_text
