"""Reads NPS answers: a plain table, or as Qualtrics, SurveyMonkey and Delighted export them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from unicodedata import normalize

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.items import SetAside
from pipeline.ingest.tables.cells import column_name, is_missing
from pipeline.ingest.tables.imported import (
    MissingColumn,
    converted,
    find_columns,
    id_names,
    read_tables,
)
from pipeline.ingest.tables.names import spellings
from pipeline.ingest.tables.ratings import RatingRow, conversation_id
from pipeline.ingest.tables.rows import Table
from pipeline.ingest.tables.survey_headers import read_survey_header
from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.model.metric import Metric
from pipeline.model.settings import Settings

SURVEY_RATER = "survey"
# With this many answers and none of 0 or above 5, the scale is far likelier to be 1 to 5.
FEWEST_TO_DOUBT_THE_SCALE = 3

UNANSWERED = SetAside("responses with no score")
UNFINISHED = SetAside("unfinished responses beside a finished one")
PREVIEW = SetAside("previews and test responses")

_NEEDED = ("conversation_id", "score")
_NPS = spellings("nps nps_score nps_rating net_promoter_score net_promoter")
_ANY_SCORE = spellings("score rating value answer")
_COLUMNS = {
    "at": spellings("""
        rated_at recorded_date end_date submitted_at responded_at response_timestamp created_at
        timestamp date"""),
    "type": spellings("survey_type metric"),
    "finished": spellings("finished"),
    "status": spellings("status"),
}
_RECOMMEND = re.compile(r"recomm?[ea]nd|empfehl|aanbevel|consigli|raccomand|\bnps\b", re.I)
_SATISFACTION = re.compile(r"csat|satisf|stars", re.I)
# The ends of a scale are exported with their labels: "10 - Extremely likely".
_SCORE = re.compile(r"(?:[^\W\d][^\d]*[\s(])?(\d\d?)(?:[.,]0+)?(?: ?/ ?10|\)|[\s(][^\d]*)?")
_QUALTRICS_TESTS = ("1", "2", "8", "9", "17", "surveypreview", "surveytest", "spam")
_QUALTRICS_GROUP = "_NPS_GROUP"

Answer = tuple[RatingRow, bool]  # and whether its survey was finished


def read_survey_rows(
    path: Path, metric: Metric, settings: Settings
) -> Iterator[RatingRow | Rejected | SetAside]:
    columns = {"conversation_id": (*id_names(settings), "customdata1"), **_COLUMNS}
    known = [*columns.values(), _NPS, _ANY_SCORE]
    return read_tables(path, known, lambda table: _Survey(table, columns, metric, settings).rows())


class _Survey:
    def __init__(
        self, table: Table, columns: dict[str, tuple[str, ...]], metric: Metric, settings: Settings
    ) -> None:
        self._table, self._metric = table, metric
        self._header = read_survey_header(table)
        self._places = find_columns(table, columns)
        if "conversation_id" not in self._places:
            raise MissingColumn(table, ["conversation_id"], _NEEDED)
        place, self._is_surely_nps = self._score_column()
        self._span = self._header.span(place)
        self._clock: Clock | None = None
        if (at := self._places.get("at")) is not None:
            zoned = settings.model_copy(
                update={"timezone": self._header.zone(at) or settings.timezone}
            )
            self._clock = Clock(zoned, table.file, lambda: table.column(at))

    def rows(self) -> Iterator[RatingRow | Rejected | SetAside]:
        answers: list[Answer] = []
        for item in converted(self._table, self._answer, self._header.last_line):
            if isinstance(item, tuple):
                answers.append(item)
            else:
                yield item
        self._check_scale([row.value for row, _ in answers])
        finished = {row.conversation_id for row, is_finished in answers if is_finished}
        for row, is_finished in answers:
            if not is_finished and row.conversation_id in finished:
                yield UNFINISHED
            else:
                yield row if self._clock else replace(row, rated_at=None)

    def _score_column(self) -> tuple[int, bool]:
        """And whether it is known to run from 0 to 10."""
        header = self._table.header
        if named := find_columns(self._table, {"nps": _NPS}):
            return named["nps"], True
        grouped = [p for p, name in enumerate(header) if name + _QUALTRICS_GROUP in header]
        titles = [self._header.title(place) for place in range(len(header))]
        asked = [
            p for p, t in enumerate(titles) if _RECOMMEND.search(t) and _QUALTRICS_GROUP not in t
        ]
        scored = list(find_columns(self._table, {"score": _ANY_SCORE}).values())
        # "Why would you recommend us?" has words for answers, and "Would you?" has 0 or 1.
        likely = grouped or [p for p in asked if self._highest(p) > 5] or scored
        likely = likely or [p for p in asked if self._highest(p) >= 0] or asked[:1]
        if len(likely) > 1:
            raise ChatgaugeError(
                f"{self._table.file} has several questions that could be the NPS, in columns "
                f"{', '.join(str(place + 1) for place in likely)}. Name the right one nps."
            )
        if likely:
            return likely[0], bool(grouped) or "type" in self._places
        if any(map(_SATISFACTION.search, titles)):
            raise ChatgaugeError(
                f"{self._table.file} has a satisfaction score but no NPS from 0 to 10. "
                "To chart CSAT, add it to the conversations as a column csat."
            )
        raise MissingColumn(self._table, ["score"], _NEEDED)

    def _highest(self, place: int) -> int:
        """Of the first answers to a question; -1 unless most of them are scores."""
        rows, span = self._table.head[len(self._header.more) :], self._header.span(place)
        answers = [cell for row in rows for cell in row[span] if cell]
        scores = [int(score[1]) for cell in answers if (score := _SCORE.fullmatch(cell[:100]))]
        return max(scores) if 2 * len(scores) > len(answers) else -1

    def _answer(self, row: list[str]) -> list[Answer | SetAside]:
        cells = {field: row[place] for field, place in self._places.items()}
        is_qualtrics = self._header.tool == "qualtrics"
        if is_qualtrics and column_name(cells.get("status", "")) in _QUALTRICS_TESTS:
            return [PREVIEW]
        if "nps" not in column_name(cells.get("type", "nps")):
            raise BadRecord("the survey's type is not nps, so its score is on another scale")
        if is_missing(text := next(filter(None, row[self._span]), "")):
            return [UNANSWERED]
        score = _SCORE.fullmatch(normalize("NFKC", text[:100]))
        if (value := self._metric.read(score[1] if score else text)) not in self._metric.values:
            raise BadRecord("the score is not a whole number from 0 to 10")
        id_, at = conversation_id(cells["conversation_id"]), self._time(cells.get("at", ""))
        is_finished = cells.get("finished", "").lower() not in ("0", "false")
        return [
            (RatingRow(id_, self._metric.name, value or "", SURVEY_RATER, None, at), is_finished)
        ]

    def _time(self, text: str) -> datetime | None:
        """Times only choose between two answers for one conversation. No score is lost to them."""
        try:
            return self._clock.read(text) if self._clock and text else None
        except UnreadableTime:
            return None
        except ChatgaugeError:  # day-first or month-first
            self._clock = None
            return None

    def _check_scale(self, values: list[str]) -> None:
        is_doubtful = not self._is_surely_nps and len(values) >= FEWEST_TO_DOUBT_THE_SCALE
        if is_doubtful and (set(values) <= set("12345") or set(values) == set("01")):
            raise ChatgaugeError(
                f"{self._table.file}: no score is above 5, which looks like CSAT and not "
                "like NPS from 0 to 10. If these are NPS answers, name the column nps."
            )
