"""Tables for harness."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "goldset",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("frozen_at", sa.DateTime(), nullable=False),
        sa.Column("metrics", sa.JSON(), nullable=False),
    )
    op.create_table(
        "goldset_text",
        sa.Column("goldset", sa.Text(), sa.ForeignKey("goldset.name"), primary_key=True),
        sa.Column("conversation_id", sa.Text(), primary_key=True),
        sa.Column("conversation", sa.JSON(), nullable=False),
        sa.Column("placeholders", sa.JSON(), nullable=False),
    )
    op.create_table(
        "goldset_label",
        sa.Column("goldset", sa.Text(), sa.ForeignKey("goldset.name"), primary_key=True),
        sa.Column("conversation_id", sa.Text(), primary_key=True),
        sa.Column("metric", sa.Text(), primary_key=True),
        sa.Column("rater", sa.Text(), primary_key=True),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("rated_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "harness_run",
        sa.Column("goldset", sa.Text(), sa.ForeignKey("goldset.name"), primary_key=True),
        sa.Column("run", sa.JSON(), nullable=False),
    )
    op.create_table(
        "harness_result",
        sa.Column("goldset", sa.Text(), sa.ForeignKey("goldset.name"), primary_key=True),
        sa.Column("conversation_id", sa.Text(), primary_key=True),
        sa.Column("metric", sa.Text(), primary_key=True),
        sa.Column("variant", sa.Text(), primary_key=True),
        sa.Column("value", sa.Text()),
        sa.Column("confidence", sa.Double()),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("usage", sa.JSON(), nullable=False),
    )
    op.create_table(
        "harness_reply",
        sa.Column("digest", sa.LargeBinary(), primary_key=True),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("usage", sa.JSON(), nullable=False),
    )
    op.create_index("ix_harness_reply_conversation_id", "harness_reply", ["conversation_id"])
