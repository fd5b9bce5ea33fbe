"""The tables of blind studies. Nothing here is published."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Table, Text

from pipeline.store.tables import UtcTime, metadata


def _study() -> Column[str]:
    return Column("study", ForeignKey("study.name", ondelete="CASCADE"), primary_key=True)


study = Table(
    "study",
    metadata,
    Column("name", Text, primary_key=True),
    Column("design", JSON, nullable=False),
    Column("sealed", JSON, nullable=False),
    Column("closed_at", UtcTime),
    Column("decisions", JSON, nullable=False),  # the last one stands
    comment="One row per study.",
)

study_case = Table(
    "study_case",
    metadata,
    _study(),
    Column("number", Integer, primary_key=True),
    Column("shown", JSON, nullable=False),
    Column("sealed", JSON, nullable=False),
    Column("placeholders", JSON, nullable=False),  # so that notes are masked as the case is
    comment="One row per study and prompt.",
)

study_source = Table(
    "study_source",
    metadata,
    _study(),
    Column("number", Integer, primary_key=True),
    Column("conversation_id", Text, primary_key=True, index=True),
    comment="One row per study, prompt and stored conversation that has some of its text.",
)

study_evaluator = Table(
    "study_evaluator",
    metadata,
    _study(),
    Column("name", Text, primary_key=True),
    Column("joined_at", UtcTime, nullable=False),
    Column("attested_at", UtcTime),
    Column("set_aside", Text),
    comment="One row per study and person.",
)

study_evaluation = Table(
    "study_evaluation",
    metadata,
    _study(),
    Column("number", Integer, primary_key=True),
    Column("evaluator", Text, primary_key=True),
    Column("evaluation", JSON, nullable=False),
    comment="One row per study, prompt and person, finished or not.",
)

study_verdict = Table(
    "study_verdict",
    metadata,
    _study(),
    Column("number", Integer, primary_key=True),
    Column("judge", Text, primary_key=True),
    Column("is_swapped", Boolean, primary_key=True),
    Column("evaluation", JSON, nullable=False),
    Column("usd", Double),
    comment="One row per study, prompt, LLM judge and order.",
)

study_reply = Table(
    "study_reply",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("conversation_id", Text, index=True),
    Column("response", JSON, nullable=False),
    comment="One row per paid request, until the study that it was made for is frozen.",
)
