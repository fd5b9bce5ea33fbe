"""What each export holds, a day at a time. No key and no hash of raw text is among it."""

from collections.abc import Iterator
from dataclasses import astuple
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl
from pydantic_core import to_json
from sqlalchemy import Row

from pipeline.export.formats import write_frames
from pipeline.model.filters import Filters
from pipeline.reports.studies.held import held_conversations
from pipeline.reports.view import View
from pipeline.store.conversations import read_conversations
from pipeline.store.database import batched
from pipeline.store.runs import read_rejected
from pipeline.store.snapshot import read_whole_ratings
from pipeline.warehouse.queries.local_scores import local_scores_on
from pipeline.warehouse.queries.rows import facts_on, judge_cells_on
from pipeline.warehouse.queries.traffic import counts_by

_CONVERSATION_FIELDS = [
    "id",
    "started_at",
    "user_id",
    "agent",
    "model",
    "task_id",
    "tags",
    "outcomes",
    "messages",
]
_INTERNAL_FACTS = ["user_key", "severity", "sample_order", "judge_due"]
_RATING_COLUMNS = [
    "conversation_id",
    "metric",
    "source",
    "rater",
    "status",
    "value",
    "confidence",
    "reason",
    "turn",
    "flaw",
    "fine_value",
    "judge_version",
    "selection",
    "rated_at",
    "on_earlier_text",
    "weight",
]


def export_conversations(view: View, filters: Filters, path: Path) -> int:
    """JSON Lines has the canonical shape. In tables, the nested fields are JSON text."""
    store, as_json = view.project.store, path.suffix.lower() == ".jsonl"
    schema = dict.fromkeys(["json"] if as_json else _CONVERSATION_FIELDS, pl.String)
    held = held_conversations(view.project)

    def frames() -> Iterator[pl.DataFrame]:
        yield pl.DataFrame(schema=schema)
        with store.read() as connection:
            spans = map(store.span_of, _days(view, filters))
            for rows in batched(
                row
                for span in spans
                for row in read_conversations(connection, *span)
                if row.id not in held
            ):
                cells = [
                    [_canonical_json(row)] if as_json else list(map(_cell, row)) for row in rows
                ]
                yield pl.DataFrame(cells, schema=schema, orient="row")

    return write_frames(frames(), path)


def export_facts(view: View, filters: Filters, path: Path) -> int:
    days = _days(view, filters) or [date.min]
    shown = ~pl.col("id").is_in(list(held_conversations(view.project)))
    frames = (facts_on(view.warehouse, day).filter(shown).drop(_INTERNAL_FACTS) for day in days)
    return write_frames(frames, path)


def export_ratings(view: View, filters: Filters, path: Path) -> int:
    """Every rating and local score, and a row for each cell that the LLM has not rated."""
    store = view.project.store

    def frames() -> Iterator[pl.DataFrame]:
        with store.read() as connection:
            for day in _days(view, filters):
                ratings = read_whole_ratings(connection, store.span_of(day))
                yield _with_open_cells(view, day, ratings).select(_RATING_COLUMNS)
            # These have no day until their conversation arrives.
            unmatched = read_whole_ratings(connection, None).with_columns(weight=0.0)
            yield (unmatched if filters == Filters() else unmatched.clear()).select(_RATING_COLUMNS)

    return write_frames(frames(), path)


def export_rejected(view: View, filters: Filters, path: Path) -> int:
    """File, line and cause. A rejected row has no day, and its text was never kept."""
    with view.project.store.read() as connection:
        _, rows = read_rejected(connection, None)
    schema = {"file": pl.String, "line": pl.Int64, "cause": pl.String}
    return write_frames([pl.DataFrame(map(astuple, rows), schema=schema, orient="row")], path)


EXPORTS = {
    "conversations": export_conversations,
    "facts": export_facts,
    "ratings": export_ratings,
    "rejected": export_rejected,
}


def _with_open_cells(view: View, day: date, ratings: pl.DataFrame) -> pl.DataFrame:
    cell = ["conversation_id", "metric"]
    known = judge_cells_on(view.warehouse, day)
    metrics = pl.Series(
        "metric", [metric.name for metric in view.project.judged_metrics], pl.String
    )
    ids = facts_on(view.warehouse, day).select(conversation_id="id")
    open_cells = (
        ids.join(metrics.to_frame(), how="cross")
        .join(known, on=cell, how="left")
        .select(*cell, pl.col("status").fill_null("not_sampled"), source=pl.lit("judge"))
        .filter(pl.col("status").is_in(["pending", "not_sampled"]))
        .with_columns(rater=pl.lit(view.project.settings.judge.model, pl.String), weight=0.0)
    )
    weighed = ratings.join(known.drop("status"), on=[*cell, "judge_version"], how="left")
    weighed = weighed.with_columns(pl.col("weight").fill_null(0.0) * ~pl.col("on_earlier_text"))
    local = local_scores_on(view.warehouse, day).with_columns(
        source=pl.lit("judge"),
        value=pl.coalesce(pl.col("score").cast(pl.String), "value"),
        fine_value="score",
        weight=0.0,
    )
    return pl.concat([weighed, open_cells, local], how="diagonal").sort(
        *cell, "source", "rater", "rated_at"
    )


def _days(view: View, filters: Filters) -> list[date]:
    return sorted(counts_by(view.warehouse, filters, "day")["day"])


def _canonical_json(row: Row[Any]) -> str:
    return to_json(
        {name: value for name, value in row._asdict().items() if value or name == "messages"}
    ).decode()


def _cell(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value).decode().strip('"')
