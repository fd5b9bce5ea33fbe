"""The fact tables. Ratings repeat their conversation's dimensions, so that filters need no join."""

from typing import Any

import polars as pl
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    MetaData,
    Table,
    Text,
)

from pipeline.model.erasure import EXPIRED

# Raise it with any change to what is published, so that existing warehouses are rebuilt.
FORMAT = 1

metadata = MetaData()

DIMENSIONS: dict[str, Any] = {
    "day": Date,
    "agent": Text,
    "model": Text,
    "intent": Text,  # the user's label, else as read from the whole conversation
    "opening_intent": Text,  # read from the user's opening, which the model could not affect
    "task_id": Text,
    "user_key": BigInteger,  # one user's conversations are not independent evidence
}


def _table(name: str, columns: dict[str, Any], comment: str) -> Table:
    return Table(name, metadata, *(Column(n, kind) for n, kind in columns.items()), comment=comment)


conversation_facts = _table(
    "conversation_facts",
    {
        "id": Text,
        "started_at": DateTime,
        **DIMENSIONS,
        "user_id": Text,
        "revision": BigInteger,
        "turns": BigInteger,
        "user_messages": BigInteger,
        "assistant_messages": BigInteger,
        "user_chars": BigInteger,
        "assistant_chars": BigInteger,
        "duration_seconds": Double,
        "tool_calls": BigInteger,
        "tool_errors": BigInteger,
        "tools": Text,
        "repeated_request": Boolean,
        "asked_for_human": Boolean,
        "handed_off": Boolean,
        "corrected_assistant": Boolean,
        "assistant_repeated": Boolean,
        "sentiment_start": Text,
        "sentiment_end": Text,
        "sentiment_shift": Text,
        "reply_seconds": Double,
        "came_back": Boolean,
        "opening": Text,  # EXPIRED once the text has
        "flagged": Boolean,
        "flag_reasons": Text,
        "severity": Double,
        "sample_order": BigInteger,  # within its day; the first `daily_sample` are the sample
        "judge_due": Text,  # why the judge has yet to score it; null if it has not
    },
    "One row per conversation. A column for each metric follows, with the primary judge's value.",
)

HAS_TEXT = conversation_facts.c.opening != EXPIRED

rating_facts = _table(
    "rating_facts",
    {
        "conversation_id": Text,
        **DIMENSIONS,
        "metric": Text,
        "source": Text,  # judge, local, human, survey or outcome
        "rater": Text,
        "judge_version": Text,
        "base_version": Text,  # shared by the versions that differ only in their exemplars
        "judge_order": BigInteger,  # of first use
        "status": Text,
        "value": Text,
        "score": Double,
        "weight": Double,  # the conversations that it stands for; 0 outside the sample
        "confidence": Double,
        "selection": Text,  # why it was rated
        "rated_at": DateTime,  # of labels and survey answers
        "is_exemplar": Boolean,  # this judge has had the conversation as an exemplar
        "is_primary": Boolean,  # exactly one row for each conversation, metric and source
        "is_imported": Boolean,
        "is_random": Boolean,
        "on_earlier_text": Boolean,
    },
    "One row per rating, outcome and pending cell. A cell with no row is not sampled.",
)

tag_facts = _table(
    "tag_facts",
    {"conversation_id": Text, "day": Date, "name": Text, "value": Text},
    "One row per conversation and tag.",
)

_POLARS_TYPES: dict[type, Any] = {
    Text: pl.String,
    BigInteger: pl.Int64,
    Double: pl.Float64,
    Boolean: pl.Boolean,
    Date: pl.Date,
    DateTime: pl.Datetime("us", "UTC"),
}


def schema_of(table: Table) -> pl.Schema:
    return pl.Schema({column.name: _POLARS_TYPES[type(column.type)] for column in table.c})
