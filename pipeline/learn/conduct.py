"""What the local judge reads: how a conversation went, more than what it was about."""

from collections.abc import Sequence
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from pipeline.learn.texts import MESSAGE_CHARS, WHOLE_CHARS
from pipeline.model.conversation import Message
from pipeline.model.measures import Measures

PARTS = {"replies": 1.0, "reactions": 1.0, "last_words": 0.65}


class Conduct(NamedTuple):
    """No model's or agent's name is in it: a model must not be judged by its reputation."""

    replies: str  # with what tools returned
    reactions: str  # the user's messages after the first
    last_words: str
    numbers: tuple[float, ...]


def conduct_of(messages: Sequence[Message], measures: Measures) -> Conduct:
    replies, asked = (
        [m["content"] or "" for m in messages if m["role"] == role and m["content"]] or [""]
        for role in ("assistant", "user")
    )
    done = [m["content"] or "" for m in messages if m["role"] in ("assistant", "tool")]
    numbers = (*_signals(measures), *_style(replies, asked))
    return Conduct(_ending(done), _ending(asked[1:]), asked[-1][:MESSAGE_CHARS], numbers)


def _ending(texts: Sequence[str]) -> str:
    """How it went shows at the end."""
    return "\n".join(text[:MESSAGE_CHARS] for text in texts)[-WHOLE_CHARS:]


def _signals(measures: Measures) -> tuple[float, ...]:
    return (
        log1p(measures.turns),
        log1p(measures.tool_calls),
        log1p(measures.tool_errors),
        log1p(measures.user_chars / max(measures.user_messages, 1)),
        log1p(measures.assistant_chars / max(measures.assistant_messages, 1)),
        measures.repeated_request,
        measures.asked_for_human,
        measures.handed_off,
        measures.corrected_assistant,
        measures.assistant_repeated,
        measures.sentiment_shift == "worse",
        measures.sentiment_shift == "better",
        measures.sentiment_end == "negative",
        measures.sentiment_end == "positive",
    )


def _style(replies: Sequence[str], asked: Sequence[str]) -> tuple[float, ...]:
    words, theirs = (_ending(texts).lower().split() for texts in (replies, asked))
    pairs = list(pairwise(words))
    return (
        len(set(words)) / max(len(words), 1),
        len(set(pairs)) / max(len(pairs), 1),
        log1p(len(set(words) & set(theirs))),
        sum("?" in text for text in replies) / len(replies),
        sum("?" in text for text in asked) / len(asked),
        sum("!" in text for text in replies) / len(replies),
        log1p(min(map(len, replies))),
        log1p(len(replies[-1])),
        log1p(len(asked[-1])),
    )
