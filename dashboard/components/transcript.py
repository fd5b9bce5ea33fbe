"""A conversation as a chat, and the ratings beside it. Each is one element, for speed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from dashboard.components.markup import NO_QUERY, formatted, marked
from dashboard.components.markup import said as said
from dashboard.components.text import Html, Tone, chip, defined, muted, tag
from pipeline.model.conversation import Message
from pipeline.model.erasure import EXPIRED
from pipeline.model.metric import FAIL, SUCCESS, Metric, title_of
from pipeline.model.rating import Rating
from pipeline.model.search import Query, searched_text
from pipeline.model.series import SIGNAL_WORDS
from pipeline.reports.conversation import Cell

SUMMARY_CHARS = 120
FORMATTED_NEARBY = 150  # messages to either side; a thousand in Markdown would take seconds

_SIGNAL_TONES: dict[str, Tone] = {"mood_improved": "good"}
_SELECTIONS = {
    "random": "random spot-check",
    "corrected": "correction",
    "settled": "settled a disagreement",
}


def chat(
    messages: Sequence[Message],
    evidence: Mapping[str, int] | None = None,
    cells: Sequence[Cell] = (),
    query: Query = NO_QUERY,
    asked: Sequence[str] = (),
    formats_all: bool = False,
) -> Html:
    """Each signal and each failure is named under the message that shows it.

    `asked` names the metrics and signals that the reader came for.
    """
    if not messages:
        return tag("div", muted(EXPIRED), css="chat")
    places, shown, cited = dict(evidence or {}), defaultdict(list), defaultdict(list)
    for cell in cells:
        if turn := _cited_turn(cell.metric, cell.verdict):
            cited[turn - 1].append(title_of(cell.metric.name))
            places[cell.metric.name] = turn - 1
    for position, titles in cited.items():
        shown[position].append(
            chip(f"Message {position + 1} fell short: {', '.join(titles)}", "bad")
        )
    for signal, position in (evidence or {}).items():
        shown[position].append(chip(SIGNAL_WORDS[signal], _SIGNAL_TONES.get(signal, "bad")))
    matches = (at for at, one in enumerate(messages) if query.spans(searched_text(one)))
    wanted = (places[name] for name in asked if name in places)
    sought = next(chain(wanted, matches, sorted(cited)), None)
    parts: list[Html] = []
    for position, message in enumerate(messages):
        is_near = abs(position - (sought or 0)) < FORMATTED_NEARBY
        own = list(_parts(message, query, formats_all or is_near))
        if position in shown:
            own.append(tag("div", *shown[position], css=f"evidence {message['role']}"))
        css = " cited" * (position in cited) + " sought" * (position == sought)
        parts += [tag("div", *own, css=f"chat{css}")] if css else own
    return tag("div", *parts, css="chat")


def _cited_turn(metric: Metric, rating: Rating | None) -> int | None:
    return rating.turn if rating and rating.value in metric.shortfalls else None


def verdicts(cells: Sequence[Cell]) -> Html:
    return tag("div", *(_rating(cell.metric, cell.status, cell.verdict) for cell in cells))


def local_scores(scores: Sequence[tuple[Metric, float]]) -> Html:
    def row(metric: Metric, score: float) -> Html:
        words = f"{score:.1f}{_scale(metric)}" if metric.scale else f"{score:.0%} likely a success"
        return tag("div", tag("b", title_of(metric.name)), chip(words), css="rating")

    return tag("div", *(row(*score) for score in scores))


def peoples_ratings(ratings: Sequence[tuple[Metric, Rating]], revision: int) -> Html:
    return tag(
        "div",
        *(
            _rating(metric, rating.status, rating, is_earlier=rating.revision != revision)
            for metric, rating in ratings
        ),
    )


def _parts(message: Message, query: Query, formats: bool) -> Iterator[Html]:
    role, text = message["role"], message["content"] or ""
    if role == "system":
        yield _folded("System", text, NO_QUERY)
    elif role == "tool":
        yield _folded("Tool result", text, query)
    elif text or "tool_calls" not in message:
        # Users seldom mean an asterisk as Markdown, but they do paste code.
        show = formatted if formats and (role == "assistant" or "```" in text) else said
        yield tag(
            "div",
            muted("A person, after a hand-off" if message.get("human") else role.title()),
            show(text, query),
            css=f"bubble {role}",
        )
    for call in message.get("tool_calls", ()):
        yield _folded(f"Calls {call['function']['name']}", call["function"]["arguments"], query)


def _folded(title: str, text: str, query: Query) -> Html:
    summary = tag("summary", tag("b", marked(title, query)), " ", text[:SUMMARY_CHARS])
    return tag("details", summary, said(text, query))


def _rating(
    metric: Metric, status: str, rating: Rating | None, *, is_earlier: bool = False
) -> Html:
    is_survey = rating is not None and rating.source == "survey"
    title = tag(
        "b", "Survey score" if is_survey else defined(title_of(metric.name), metric.definition)
    )
    if rating is None or rating.value is None:
        answer = chip("Could not be scored" if status == "failed" else title_of(status))
    else:
        answer = chip(title_of(rating.value) + _scale(metric), tone_of(metric, rating.value))
    if rating is None:
        return tag("div", title, answer, css="rating")
    notes = [
        rating.source == "human" and rating.rater,
        rating.source == "human" and _SELECTIONS.get(rating.selection),
        rating.confidence is not None and f"{rating.confidence:.0%} sure",
        (turn := _cited_turn(metric, rating)) and f"message {turn}",
        is_earlier and "given on an earlier text",
    ]
    beside = tag("span", " · ".join(note for note in notes if note), css="muted")
    return tag("div", title, answer, beside, said(rating.reason or ""), css="rating")


def _scale(metric: Metric) -> str:
    return " (scale {} to {})".format(*metric.scale) if metric.scale else ""


def tone_of(metric: Metric, value: str) -> Tone:
    if value == FAIL or value in metric.flag_on:
        return "bad"
    return "good" if value == SUCCESS or (metric.scale and value == metric.values[-1]) else ""
