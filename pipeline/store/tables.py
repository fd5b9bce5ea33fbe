"""The schema. It must match the migrations; a test checks that."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    literal_column,
    true,
)


class UtcTime(TypeDecorator[datetime]):
    """SQLite drops time zones, so times are stored in UTC and get their zone back when read."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = MetaData()

key_check = Table(
    "key_check",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    comment="One row: a hash that only the project's key reproduces.",
)

conversation = Table(
    "conversation",
    metadata,
    Column("id", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("started_at", UtcTime),
    # The start, or for a conversation without one its first import: this decides its day.
    Column("placed_at", UtcTime, nullable=False, index=True),
    Column("user_id", Text),
    Column("agent", Text),
    Column("model", Text),
    Column("task_id", Text),
    Column("tags", JSON, nullable=False),
    Column("outcomes", JSON, nullable=False),
    Column("sample_rank", BigInteger, nullable=False),
    Column("review_rank", BigInteger, nullable=False, index=True),  # the spot-check's order
    Column("turns", Integer, nullable=False),
    Column("user_messages", Integer, nullable=False),
    Column("assistant_messages", Integer, nullable=False),
    Column("user_chars", Integer, nullable=False),
    Column("assistant_chars", Integer, nullable=False),
    Column("duration_seconds", Double),
    Column("tool_calls", Integer, nullable=False),
    Column("tool_errors", Integer, nullable=False),
    Column("tools", Text, nullable=False),
    Column("repeated_request", Boolean, nullable=False),
    Column("asked_for_human", Boolean, nullable=False),
    Column("handed_off", Boolean, nullable=False),
    Column("corrected_assistant", Boolean, nullable=False),
    Column("assistant_repeated", Boolean, nullable=False),
    Column("sentiment_start", Text, nullable=False),
    Column("sentiment_end", Text, nullable=False),
    Column("sentiment_shift", Text, nullable=False),
    Column("reply_seconds", Double),
    Column("evidence", JSON, nullable=False),
    Column("opening", Text),  # null once the text has expired
    Column("read_intent", Text),
    Column("opening_intent", Text),
    Column("intent_model_id", Integer, nullable=False, index=True),  # 0 until one is assigned
    Column("local_scores", JSON(none_as_null=True)),  # by metric
    Column("local_model_id", Integer, nullable=False, index=True),  # 0 until one has scored it
    Index("ix_conversation_user", "user_id", "started_at"),
    comment="One row per conversation, at its latest revision.",
)

HAS_TEXT = conversation.c.opening.is_not(None)
Index(
    "ix_conversation_with_text",
    conversation.c.placed_at,
    sqlite_where=HAS_TEXT,
    postgresql_where=HAS_TEXT,
)
# The model ids of a conversation whose text has expired: it never looks out of date.
NO_MORE_MODELS = 2**31 - 1

transcript = Table(
    "transcript",
    metadata,
    Column("conversation_id", ForeignKey("conversation.id"), primary_key=True),
    Column("messages", JSON, nullable=False),
    # Keyed hashes of the raw messages, and of each masked value with its placeholder.
    Column("message_digests", LargeBinary, nullable=False),
    Column("placeholders", JSON, nullable=False),
    comment="One row per conversation: its de-identified text, until that expires.",
)

seen_record = Table(
    "seen_record",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("conversation_id", Text, nullable=False),
    sqlite_with_rowid=False,
    comment="One row per distinct input record, so that an old file cannot undo a newer one.",
)

link = Table(
    "link",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("conversation_id", Text, nullable=False, index=True),
    Column("is_named", Boolean, nullable=False),
    sqlite_with_rowid=False,
    comment="One row per trace or response id, so that its later records find their conversation.",
)

waiting_facts = Table(
    "waiting_facts",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("facts", JSON, nullable=False),
    Column("placeholders", JSON, nullable=False),
    comment="One row per conversation whose details or scores came before any of its messages.",
)

source_cursor = Table(
    "source_cursor",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("position", Text),
    comment="One row: how far the SQL source has been read.",
)

judge = Table(
    "judge",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", Text, nullable=False, unique=True),
    Column("base_version", Text),  # what it would be without exemplars; null if imported
    Column("rater", Text, nullable=False),
    Column("imported", Boolean, nullable=False),
    Column("prompt", JSON),  # without exemplars, whose text must stay erasable
    comment="One row per judge version, in the order of first use.",
)

judge_exemplar = Table(
    "judge_exemplar",
    metadata,
    Column("base_version", Text, primary_key=True),
    Column("conversation_id", Text, primary_key=True),
    comment="One row per judge and conversation that it has had as an exemplar, in any week.",
)

# Neither of the next two has a foreign key: a label may arrive before its conversation.
rating = Table(
    "rating",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("metric", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("rater", Text, primary_key=True),
    Column("judge_version", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("value", Text),
    Column("fine_value", Double),
    Column("confidence", Double),
    Column("reason", Text),
    Column("turn", Integer),
    Column("flaw", Text),
    Column("selection", Text, nullable=False),
    Column("failed_runs", Integer, nullable=False),
    Column("rated_at", UtcTime, nullable=False),
    # It came before its conversation, or outlived it. Only these can be unmatched.
    Column("was_unmatched", Boolean, nullable=False),
    CheckConstraint("(status = 'scored') = (value IS NOT NULL)", name="only_scored_has_value"),
    CheckConstraint("status <> 'failed' OR reason IS NOT NULL", name="failed_has_reason"),
    comment="One row per conversation, metric, source, rater and judge version.",
)

HAS_FAILED = rating.c.status == literal_column("'failed'")  # a parameter would not match the index
Index(
    "ix_rating_failed",
    rating.c.judge_version,
    sqlite_where=HAS_FAILED,
    postgresql_where=HAS_FAILED,
)
WAS_UNMATCHED = rating.c.was_unmatched == true()
Index(
    "ix_rating_unmatched",
    rating.c.conversation_id,
    sqlite_where=WAS_UNMATCHED,
    postgresql_where=WAS_UNMATCHED,
)

intent_label = Table(
    "intent_label",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("intent", Text, nullable=False),
    Column("is_correction", Boolean, nullable=False),  # else it was imported
    comment="One row per conversation whose intent the user gave.",
)

intent_name = Table(
    "intent_name",
    metadata,
    Column("intent", Text, primary_key=True),
    Column("shown_as", Text, nullable=False),
    comment="One row per intent that was renamed, or merged with another by sharing its name.",
)

intent_model = Table(
    "intent_model",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("lesson", Text, nullable=False),  # a hash of what it was taught
    Column("classifier", LargeBinary, nullable=False),  # empty if it read what was forgotten
    Column("opening_classifier", LargeBinary, nullable=False),
    Column("is_discovered", Boolean, nullable=False),
    Column("wants_names", Boolean, nullable=False),  # from the LLM, once there is one
    Column("learned_from", Integer, nullable=False),  # conversations
    Column("learned_at", UtcTime, nullable=False),
    comment="One row: the intent classifier in use. Its id rises with each version.",
)

run = Table(
    "run",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("command", Text, nullable=False),
    Column("started_at", UtcTime, nullable=False),
    Column("finished_at", UtcTime),
    Column("account", JSON),
    comment="One row per run or import.",
)

rejected_row = Table(
    "rejected_row",
    metadata,
    Column("file", Text, primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("cause", Text, nullable=False),
    Column("run_id", ForeignKey("run.id"), nullable=False),
    comment="One row per line that was rejected when its file was last read.",
)

judge_call = Table(
    "judge_call",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", ForeignKey("run.id"), nullable=False),
    Column("called_at", UtcTime, nullable=False, index=True),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    Column("cost_usd", Double),  # null where the price is unknown
    comment="One row per call to the LLM, failed ones included.",
)

dirty_day = Table(
    "dirty_day",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("day", Date, nullable=False),
    comment="One row per write and day that the warehouse has not caught up with.",
)
