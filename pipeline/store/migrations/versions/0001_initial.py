"""The initial schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "batch",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("judge_version", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("metrics", sa.JSON(), nullable=False),
        sa.Column("destination", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime()),
        sa.Column("file_id", sa.Text()),
        sa.Column("remote_id", sa.Text()),
        sa.Column("closed_at", sa.DateTime()),
        sa.Column("reason", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "conversation",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime()),
        sa.Column("placed_at", sa.DateTime(), nullable=False),
        sa.Column("user_id", sa.Text()),
        sa.Column("agent", sa.Text()),
        sa.Column("model", sa.Text()),
        sa.Column("task_id", sa.Text()),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("outcomes", sa.JSON(), nullable=False),
        sa.Column("sample_rank", sa.BigInteger(), nullable=False),
        sa.Column("review_rank", sa.BigInteger(), nullable=False),
        sa.Column("turns", sa.Integer(), nullable=False),
        sa.Column("user_messages", sa.Integer(), nullable=False),
        sa.Column("assistant_messages", sa.Integer(), nullable=False),
        sa.Column("user_chars", sa.Integer(), nullable=False),
        sa.Column("assistant_chars", sa.Integer(), nullable=False),
        sa.Column("duration_seconds", sa.Double()),
        sa.Column("tool_calls", sa.Integer(), nullable=False),
        sa.Column("tool_errors", sa.Integer(), nullable=False),
        sa.Column("tools", sa.Text(), nullable=False),
        sa.Column("repeated_request", sa.Boolean(), nullable=False),
        sa.Column("asked_for_human", sa.Boolean(), nullable=False),
        sa.Column("handed_off", sa.Boolean(), nullable=False),
        sa.Column("corrected_assistant", sa.Boolean(), nullable=False),
        sa.Column("assistant_repeated", sa.Boolean(), nullable=False),
        sa.Column("sentiment_start", sa.Text(), nullable=False),
        sa.Column("sentiment_end", sa.Text(), nullable=False),
        sa.Column("sentiment_shift", sa.Text(), nullable=False),
        sa.Column("reply_seconds", sa.Double()),
        sa.Column("evidence", sa.JSON(), nullable=False),
        sa.Column("opening", sa.Text()),
        sa.Column("read_intent", sa.Text()),
        sa.Column("opening_intent", sa.Text()),
        sa.Column("intent_model_id", sa.Integer(), nullable=False),
        sa.Column("local_scores", sa.JSON(none_as_null=True)),
        sa.Column("local_model_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_conversation_intent_model_id", "conversation", ["intent_model_id"])
    op.create_index("ix_conversation_local_model_id", "conversation", ["local_model_id"])
    op.create_index("ix_conversation_placed_at", "conversation", ["placed_at"])
    op.create_index("ix_conversation_review_rank", "conversation", ["review_rank"])
    op.create_index("ix_conversation_user", "conversation", ["user_id", "started_at"])
    op.create_index(
        "ix_conversation_with_text",
        "conversation",
        ["placed_at"],
        sqlite_where=sa.text("opening IS NOT NULL"),
        postgresql_where=sa.text("opening IS NOT NULL"),
    )
    op.create_table(
        "dirty_day",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "exemplar",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("selection", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("picked_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id", "metric"),
    )
    op.create_table(
        "exemplar_removed",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id"),
    )
    op.create_table(
        "goldset",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("frozen_at", sa.DateTime(), nullable=False),
        sa.Column("metrics", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "harness_reply",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("usage", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index("ix_harness_reply_conversation_id", "harness_reply", ["conversation_id"])
    op.create_table(
        "intent_label",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("intent", sa.Text(), nullable=False),
        sa.Column("is_correction", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id"),
    )
    op.create_table(
        "intent_model",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("lesson", sa.Text(), nullable=False),
        sa.Column("classifier", sa.LargeBinary(), nullable=False),
        sa.Column("opening_classifier", sa.LargeBinary(), nullable=False),
        sa.Column("is_discovered", sa.Boolean(), nullable=False),
        sa.Column("wants_names", sa.Boolean(), nullable=False),
        sa.Column("learned_from", sa.Integer(), nullable=False),
        sa.Column("learned_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "intent_name",
        sa.Column("intent", sa.Text(), nullable=False),
        sa.Column("shown_as", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("intent"),
    )
    op.create_table(
        "judge",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("base_version", sa.Text()),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("imported", sa.Boolean(), nullable=False),
        sa.Column("prompt", sa.JSON()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("version"),
    )
    op.create_table(
        "judge_exemplar",
        sa.Column("base_version", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("base_version", "conversation_id"),
    )
    op.create_table(
        "key_check",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "known_alert",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("since", sa.Date(), nullable=False),
        sa.Column("fired", sa.Date(), nullable=False),
        sa.Column("series", sa.JSON(), nullable=False),
        sa.Column("is_due", sa.Boolean(), nullable=False),
        sa.Column("acknowledged_at", sa.DateTime()),
        sa.Column("acknowledged_by", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "link",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("is_named", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_link_conversation_id", "link", ["conversation_id"])
    op.create_table(
        "local_model",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.Column("weights", sa.LargeBinary()),
        sa.Column("learned_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "model_source",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id", "model"),
    )
    op.create_table(
        "project_identity",
        sa.Column("id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "published_day",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("day"),
    )
    op.create_table(
        "rating",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("judge_version", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("value", sa.Text()),
        sa.Column("fine_value", sa.Double()),
        sa.Column("confidence", sa.Double()),
        sa.Column("reason", sa.Text()),
        sa.Column("turn", sa.Integer()),
        sa.Column("flaw", sa.Text()),
        sa.Column("selection", sa.Text(), nullable=False),
        sa.Column("failed_runs", sa.Integer(), nullable=False),
        sa.Column("rated_at", sa.DateTime(), nullable=False),
        sa.Column("was_unmatched", sa.Boolean(), nullable=False),
        sa.CheckConstraint(
            "(status = 'scored') = (value IS NOT NULL)", name="only_scored_has_value"
        ),
        sa.CheckConstraint("status <> 'failed' OR reason IS NOT NULL", name="failed_has_reason"),
        sa.PrimaryKeyConstraint("conversation_id", "metric", "source", "rater", "judge_version"),
    )
    op.create_index(
        "ix_rating_failed",
        "rating",
        ["judge_version"],
        sqlite_where=sa.text("status = 'failed'"),
        postgresql_where=sa.text("status = 'failed'"),
    )
    op.create_index(
        "ix_rating_unmatched",
        "rating",
        ["conversation_id"],
        sqlite_where=sa.text("was_unmatched = 1"),
        postgresql_where=sa.text("was_unmatched = 1"),
    )
    op.create_table(
        "review",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text()),
        sa.Column("wants_second", sa.Boolean(), nullable=False),
        sa.Column("reviewed_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_review_conversation_id", "review", ["conversation_id"])
    op.create_table(
        "run",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("command", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime()),
        sa.Column("account", sa.JSON()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "seen_record",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "source_cursor",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "study",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("design", sa.JSON(), nullable=False),
        sa.Column("sealed", sa.JSON(), nullable=False),
        sa.Column("closed_at", sa.DateTime()),
        sa.Column("decisions", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "study_reply",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("conversation_id", sa.Text()),
        sa.Column("response", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index("ix_study_reply_conversation_id", "study_reply", ["conversation_id"])
    op.create_table(
        "timeline_note",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "tombstone",
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime()),
        sa.PrimaryKeyConstraint("mark"),
    )
    op.create_table(
        "unfinished_erasure",
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("step"),
    )
    op.create_table(
        "waiting_facts",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("placeholders", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("conversation_id"),
    )
    op.create_table(
        "watched_series",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("days", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "alert_delivery",
        sa.Column("alert_id", sa.Integer(), nullable=False),
        sa.Column("destination", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["alert_id"],
            ["known_alert.id"],
        ),
        sa.PrimaryKeyConstraint("alert_id", "destination"),
    )
    op.create_table(
        "batch_request",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("batch_id", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("selection", sa.Text(), nullable=False),
        sa.Column("metrics", sa.JSON(), nullable=False),
        sa.Column("messages", sa.Integer(), nullable=False),
        sa.Column("prompt_chars", sa.Integer(), nullable=False),
        sa.Column("transcript_chars", sa.Integer(), nullable=False),
        sa.Column("is_shortened", sa.Boolean(), nullable=False),
        sa.Column("reserved_usd", sa.Double()),
        sa.Column("outcome", sa.Text()),
        sa.ForeignKeyConstraint(
            ["batch_id"],
            ["batch.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_batch_request_batch_id", "batch_request", ["batch_id"])
    op.create_table(
        "goldset_label",
        sa.Column("goldset", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("rated_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["goldset"],
            ["goldset.name"],
        ),
        sa.PrimaryKeyConstraint("goldset", "conversation_id", "metric", "rater"),
    )
    op.create_table(
        "goldset_text",
        sa.Column("goldset", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("conversation", sa.JSON(), nullable=False),
        sa.Column("placeholders", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["goldset"],
            ["goldset.name"],
        ),
        sa.PrimaryKeyConstraint("goldset", "conversation_id"),
    )
    op.create_table(
        "harness_result",
        sa.Column("goldset", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("value", sa.Text()),
        sa.Column("confidence", sa.Double()),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("usage", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["goldset"],
            ["goldset.name"],
        ),
        sa.PrimaryKeyConstraint("goldset", "conversation_id", "metric", "variant"),
    )
    op.create_table(
        "harness_run",
        sa.Column("goldset", sa.Text(), nullable=False),
        sa.Column("run", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["goldset"],
            ["goldset.name"],
        ),
        sa.PrimaryKeyConstraint("goldset"),
    )
    op.create_table(
        "judge_call",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("called_at", sa.DateTime(), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), nullable=False),
        sa.Column("cost_usd", sa.Double()),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["run.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_judge_call_called_at", "judge_call", ["called_at"])
    op.create_table(
        "rejected_row",
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["run.id"],
        ),
        sa.PrimaryKeyConstraint("file", "line"),
    )
    op.create_table(
        "study_case",
        sa.Column("study", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("shown", sa.JSON(), nullable=False),
        sa.Column("sealed", sa.JSON(), nullable=False),
        sa.Column("placeholders", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["study"], ["study.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study", "number"),
    )
    op.create_table(
        "study_evaluation",
        sa.Column("study", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("evaluator", sa.Text(), nullable=False),
        sa.Column("evaluation", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["study"], ["study.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study", "number", "evaluator"),
    )
    op.create_table(
        "study_evaluator",
        sa.Column("study", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("joined_at", sa.DateTime(), nullable=False),
        sa.Column("attested_at", sa.DateTime()),
        sa.Column("set_aside", sa.Text()),
        sa.ForeignKeyConstraint(["study"], ["study.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study", "name"),
    )
    op.create_table(
        "study_source",
        sa.Column("study", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["study"], ["study.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study", "number", "conversation_id"),
    )
    op.create_index("ix_study_source_conversation_id", "study_source", ["conversation_id"])
    op.create_table(
        "study_verdict",
        sa.Column("study", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("judge", sa.Text(), nullable=False),
        sa.Column("is_swapped", sa.Boolean(), nullable=False),
        sa.Column("evaluation", sa.JSON(), nullable=False),
        sa.Column("usd", sa.Double()),
        sa.ForeignKeyConstraint(["study"], ["study.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study", "number", "judge", "is_swapped"),
    )
    op.create_table(
        "transcript",
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("messages", sa.JSON(), nullable=False),
        sa.Column("message_digests", sa.LargeBinary(), nullable=False),
        sa.Column("placeholders", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
        ),
        sa.PrimaryKeyConstraint("conversation_id"),
    )
