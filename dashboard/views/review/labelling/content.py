"""What the labelling panel shows."""

import re
from collections.abc import Sequence
from typing import Any

from dashboard.components import transcript
from dashboard.components.text import Html, muted, tag
from pipeline.model.metric import NOT_APPLICABLE, POLICY_METRIC, Metric, title_of
from pipeline.model.rating import Rating
from pipeline.model.review import Card, Reason
from pipeline.reports.conversation import ConversationDetail

_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z\d-])")
_REASONS: dict[Reason, str] = {
    "drawn": "It was drawn at random",
    "second_opinion": "You were the second reviewer",
    "disputed": "Its verdict was disputed",
    "unsure": "The judge was unsure",
    "flagged": "It was flagged",
    "disagreement": "People disagreed",
}


def chat(card: Card) -> Html:
    return tag("div", muted(card.id), transcript.chat(card.messages), css="chat")


def question(card: Card, metric: Metric, policy: str) -> dict[str, Any]:
    about = [tag("div", sentence) for sentence in _SENTENCE_END.split(metric.definition)]
    folded = {"Example": metric.example, "The policy": policy * (metric.name == POLICY_METRIC)}
    about += [
        tag("details", tag("summary", title), transcript.said(text), css="muted")
        for title, text in folded.items()
        if text
    ]
    if labels := [(metric, label) for label in card.labels if label.metric == metric.name]:
        about.insert(0, transcript.peoples_ratings(labels, card.revision))
    return {
        "id": card.id,
        "metric": metric.name,
        "title": title_of(metric.name),
        "about": tag("div", *about),
        "options": _options(metric),
    }


def comparison(card: Card, own: Sequence[Rating], detail: ConversationDetail | None) -> Html:
    """The judge and everyone else, on the metrics that the reviewer has answered."""
    parts = [tag("h3", "The last conversation"), muted(card.id, _REASONS[card.reason])]
    if detail is None:
        return tag("div", *parts, "The judge has yet to see it.")
    names = {label.metric for label in own}
    cells = [cell for cell in detail.cells if cell.metric.name in names]
    local = [(metric, score) for metric, score in detail.local if metric.name in names]
    people = [(metric, rating) for metric, rating in detail.people if metric.name in names]
    return tag(
        "div",
        *parts,
        muted("The judge"),
        transcript.verdicts(cells) if cells else tag("div", "It has not scored this one."),
        *([muted("Local judge"), transcript.local_scores(local)] if local else []),
        muted("People"),
        transcript.peoples_ratings(people, card.revision),
    )


def _options(metric: Metric) -> list[dict[str, str]]:
    """A point on a scale is its own key. A verdict is 0 or 1, and choices are numbered from 1."""
    numbered = enumerate(metric.values, start=1 if metric.choices else 0)
    options = [
        (value, "", value) if metric.scale else (str(n), title_of(value), value)
        for n, value in numbered
    ]
    options.append(("x", title_of(NOT_APPLICABLE), NOT_APPLICABLE))
    return [{"key": key, "label": label, "value": value} for key, label, value in options]
