"""Reads files of labels, verdicts and intents."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from sys import intern
from unicodedata import normalize

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.items import SetAside
from pipeline.ingest.tables.cells import column_name, is_missing, read_id
from pipeline.ingest.tables.imported import (
    MissingColumn,
    converted,
    find_columns,
    id_names,
    read_tables,
    required,
)
from pipeline.ingest.tables.names import spellings
from pipeline.ingest.tables.rows import Table
from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.conversation import Rejected
from pipeline.model.metric import NOT_APPLICABLE, Metric
from pipeline.model.rating import Source
from pipeline.model.settings import Settings

NOT_RATED = SetAside("rows with no rating yet")
OTHER_SOURCE = SetAside("ratings from another source")

_NEEDED = ("conversation_id", "metric", "value", "rater")
_COLUMNS = {
    "metric": spellings("metric metric_name criterion criteria dimension measure question"),
    "value": spellings("value score rating label verdict grade answer result"),
    "rater": spellings("""
        rater rater_id rater_name reviewer annotator annotator_id labeler labeller grader evaluator
        judge rated_by reviewed_by labeled_by labelled_by"""),
    "confidence": spellings("confidence"),
    "rated_at": spellings("rated_at labeled_at labelled_at reviewed_at timestamp created_at date"),
    "note": spellings("note notes comment comments"),
    "reason": spellings("reason reasoning rationale explanation"),
    "turn": spellings("turn"),
    "flaw": spellings("flaw"),
    # These two are in chatgauge's own export, which mixes all sources and lists open cells too.
    "source": spellings("source"),
    "status": spellings("status"),
}
_INTENTS = spellings("intent intent_name topic category label contact_reason reason")


@dataclass(frozen=True, slots=True)
class RatingRow:
    conversation_id: str
    metric: str
    value: str  # one of the metric's values, or NOT_APPLICABLE
    rater: str
    confidence: float | None = None
    rated_at: datetime | None = None
    note: str = ""  # not de-identified yet
    turn: int | None = None
    flaw: str = ""  # nor is this


def read_rating_rows(
    path: Path, metrics: Mapping[str, Metric], settings: Settings, source: Source
) -> Iterator[RatingRow | Rejected | SetAside]:
    columns = {"conversation_id": (*id_names(settings), "id"), **_COLUMNS}

    def read(table: Table) -> Iterator[RatingRow | Rejected | SetAside]:
        return converted(table, _RatingReader(table, columns, metrics, settings, source).read)

    return read_tables(path, [*columns.values(), map(column_name, metrics)], read)


def read_intent_rows(
    path: Path, settings: Settings
) -> Iterator[tuple[str, str] | Rejected | SetAside]:
    columns = {"conversation_id": (*id_names(settings), "id"), "intent": _INTENTS}

    def read(table: Table) -> Iterator[tuple[str, str] | Rejected]:
        id_, intent = find_columns(table, columns, columns.keys()).values()
        return converted(
            table, lambda cells: [(conversation_id(cells[id_]), _name(cells[intent], "intent"))]
        )

    return read_tables(path, columns.values(), read)


def conversation_id(cell: str) -> str:
    return read_id(required(cell, "conversation_id"), "conversation_id")


class _RatingReader:
    """A row holds one rating, or, with a column for each metric, several."""

    def __init__(
        self,
        table: Table,
        columns: Mapping[str, tuple[str, ...]],
        metrics: Mapping[str, Metric],
        settings: Settings,
        source: Source,
    ) -> None:
        self._source = source
        self._metrics = {**{column_name(name): m for name, m in metrics.items()}, **metrics}
        self._wide = {
            place: self._metrics[key]
            for place, name in enumerate(table.header)
            if (key := column_name(name)) in self._metrics
        }
        places = find_columns(table, columns)
        if "metric" in places and "value" in places:
            self._wide = {}
        needed = ("conversation_id", "rater") if self._wide else _NEEDED
        if missing := [field for field in needed if field not in places]:
            raise MissingColumn(table, missing, needed)
        self._places = find_columns(table, columns, needed)
        self._clock = Clock(settings, table.file, lambda: table.column(places["rated_at"]))
        self._value = lru_cache(maxsize=4_096)(self._read_value)

    def read(self, row: list[str]) -> list[RatingRow | SetAside]:
        cells = {field: row[place] for field, place in self._places.items()}
        if cells.get("source") in {"judge", "human", "survey"} - {self._source}:
            return [OTHER_SOURCE]
        if self._wide:
            given = [self._value(m.name, row[p]) for p, m in self._wide.items() if row[p]]
        elif not cells["value"] and cells.get("status") in ("pending", "not_sampled", "failed"):
            given = []
        else:
            is_moot = not cells["value"] and cells.get("status") == NOT_APPLICABLE
            given = [self._value(cells["metric"], NOT_APPLICABLE if is_moot else cells["value"])]
        if not given:
            return [NOT_RATED]
        id_, rater = conversation_id(cells["conversation_id"]), _name(cells["rater"], "rater")
        confidence, rated_at = _confidence(cells.get("confidence", "")), self._rated_at(cells)
        note, flaw = cells.get("note") or cells.get("reason", ""), cells.get("flaw", "")
        turn = (
            int(cited) if (cited := cells.get("turn", "")).isdecimal() and len(cited) < 6 else None
        )
        return [
            RatingRow(id_, *answer, rater, confidence, rated_at, note, turn, flaw)
            for answer in given
        ]

    def _read_value(self, name: str, text: str) -> tuple[str, str]:
        metric = self._metrics.get(required(name, "metric")) or self._metrics.get(column_name(name))
        if metric is None:
            raise BadRecord("metric is not built in; define it under [metrics] in chatgauge.toml")
        what = metric.name if self._wide else "value"
        value = metric.read(required(text, what)) or metric.read(normalize("NFKC", text))
        if value is not None:
            return metric.name, value
        if metric.scale:
            raise BadRecord("{} is not a whole number from {} to {}".format(what, *metric.scale))
        raise BadRecord(f"{what} is not one of {', '.join(metric.values)} or not_applicable")

    def _rated_at(self, cells: Mapping[str, str]) -> datetime | None:
        text = cells.get("rated_at", "")
        try:
            return None if is_missing(text) else self._clock.read(text)
        except UnreadableTime as error:
            raise BadRecord(f"rated_at {error}") from None


def _name(cell: str, what: str) -> str:
    """One name, however its accents are stored, and one copy of it for all its rows."""
    return intern(normalize("NFC", read_id(required(cell, what), what)))


def _confidence(text: str) -> float | None:
    if is_missing(text):
        return None
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
        if 0 <= number <= 1:
            return number
    except ValueError:
        pass
    raise BadRecord("confidence is not a number from 0 to 1, or a percentage")
