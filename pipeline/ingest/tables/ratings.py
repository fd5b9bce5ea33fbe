"""Reads files of labels, verdicts, surveys and intents."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pipeline.ingest.canonical import MAX_NAME_CHARS, BadRecord
from pipeline.ingest.tables.old_rows import column_name, read_table
from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.conversation import Rejected
from pipeline.model.metric import NPS_METRIC, Metric
from pipeline.model.settings import Settings

T = TypeVar("T")

SURVEY_RATER = "survey"


@dataclass(frozen=True, slots=True)
class RatingRow:
    conversation_id: str
    metric: str
    value: str  # one of the metric's values, or NOT_APPLICABLE
    rater: str
    confidence: float | None = None
    rated_at: datetime | None = None
    note: str = ""  # not de-identified yet


def read_rating_rows(
    path: Path, metrics: Mapping[str, Metric], settings: Settings
) -> Iterator[RatingRow | Rejected]:
    clock = Clock(settings, str(path), list)
    by_spelling = {column_name(name): metric for name, metric in metrics.items()}

    def convert(cells: dict[str, str]) -> RatingRow:
        metric = metrics.get(cells["metric"]) or by_spelling.get(column_name(cells["metric"]))
        if metric is None:
            raise BadRecord("metric is not built in; define it under [metrics] in chatgauge.toml")
        return RatingRow(
            cells["conversation_id"],
            metric.name,
            _value(cells["value"], metric),
            cells["rater"],
            _confidence(cells.get("confidence", "")),
            _rated_at(cells.get("rated_at", ""), clock),
            cells.get("note") or cells.get("reason", ""),
        )

    required = ["conversation_id", "metric", "value", "rater"]
    return _converted(path, required, ["confidence", "rated_at", "note", "reason"], convert)


def read_survey_rows(path: Path, metrics: Mapping[str, Metric]) -> Iterator[RatingRow | Rejected]:
    def convert(cells: dict[str, str]) -> RatingRow:
        value = _value(cells["score"], metrics[NPS_METRIC])
        return RatingRow(cells["conversation_id"], NPS_METRIC, value, SURVEY_RATER)

    return _converted(path, ["conversation_id", "score"], [], convert)


def read_intent_rows(path: Path) -> Iterator[tuple[str, str] | Rejected]:
    required = ["conversation_id", "intent"]
    return _converted(path, required, [], lambda cells: (cells["conversation_id"], cells["intent"]))


def _converted(
    path: Path, required: list[str], optional: list[str], convert: Callable[[dict[str, str]], T]
) -> Iterator[T | Rejected]:
    for row in read_table(path, required, optional):
        if isinstance(row, Rejected):
            yield row
            continue
        line, cells = row
        try:
            for name in required:
                if not 0 < len(cells[name]) <= MAX_NAME_CHARS:
                    raise BadRecord(f"{name} is {'too long' if cells[name] else 'empty'}")
            yield convert(cells)
        except BadRecord as error:
            yield Rejected(str(path), line, str(error))


def _value(text: str, metric: Metric) -> str:
    if (value := metric.read(text)) is not None:
        return value
    if metric.scale:
        raise BadRecord("the value is not a whole number from {} to {}".format(*metric.scale))
    raise BadRecord(f"the value is not one of {', '.join(metric.values)} or not_applicable")


def _confidence(text: str) -> float | None:
    if not text:
        return None
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
        if 0 <= number <= 1:
            return number
    except ValueError:
        pass
    raise BadRecord("confidence is not a number from 0 to 1, or a percentage")


def _rated_at(text: str, clock: Clock) -> datetime | None:
    try:
        return clock.read(text) if text else None
    except UnreadableTime as error:
        raise BadRecord(f"rated_at {error}") from None
