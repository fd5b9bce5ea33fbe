"""The harness's tables. Nothing here is published, so no trend can depend on them."""

from sqlalchemy import JSON, Column, Double, ForeignKey, LargeBinary, Table, Text

from pipeline.store.tables import UtcTime, metadata

goldset = Table(
    "goldset",
    metadata,
    Column("name", Text, primary_key=True),
    Column("frozen_at", UtcTime, nullable=False),
    Column("metrics", JSON, nullable=False),
    comment="One row per goldset.",
)

goldset_text = Table(
    "goldset_text",
    metadata,
    Column("goldset", ForeignKey("goldset.name"), primary_key=True),
    Column("conversation_id", Text, primary_key=True),
    Column("conversation", JSON, nullable=False),
    Column("placeholders", JSON, nullable=False),  # so that it can be masked again
    comment="One row per goldset and conversation: its de-identified text when it was frozen.",
)

goldset_label = Table(
    "goldset_label",
    metadata,
    Column("goldset", ForeignKey("goldset.name"), primary_key=True),
    Column("conversation_id", Text, primary_key=True),
    Column("metric", Text, primary_key=True),
    Column("rater", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("rated_at", UtcTime, nullable=False),
    comment="One row per goldset, conversation, metric and person.",
)

harness_run = Table(
    "harness_run",
    metadata,
    Column("goldset", ForeignKey("goldset.name"), primary_key=True),
    Column("run", JSON, nullable=False),
    comment="One row per goldset that has been run: its latest run.",
)

harness_result = Table(
    "harness_result",
    metadata,
    Column("goldset", ForeignKey("goldset.name"), primary_key=True),
    Column("conversation_id", Text, primary_key=True),
    Column("metric", Text, primary_key=True),
    Column("variant", Text, primary_key=True),
    Column("value", Text),  # null where it failed
    Column("confidence", Double),
    Column("reason", Text, nullable=False),
    Column("usage", JSON, nullable=False),
    comment="One row per goldset, conversation, metric and variant of the latest run.",
)

harness_reply = Table(
    "harness_reply",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("answers", JSON, nullable=False),
    Column("usage", JSON, nullable=False),
    comment="One row per distinct request that got a valid reply.",
)
