"""Reads what a row says besides its words: ids, times, tags and outcomes."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from unicodedata import normalize

from pipeline.ingest.canonical import BadRecord
from pipeline.ingest.tables.cells import as_cell, column_name, is_missing, read_id, read_nested
from pipeline.ingest.tables.names import NOTE_MARKS, OUTCOMES, ROW_DETAILS
from pipeline.ingest.times import Clock, UnreadableTime
from pipeline.model.conversation import Conversation

_NAMES = ("user_id", "agent", "model", "task_id")
_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "up", "thumbsup", "good", "positive", "👍"], True),
    **dict.fromkeys(
        ["false", "f", "no", "n", "down", "thumbsdown", "bad", "negative", "👎"], False
    ),
}
# "4", "4,5", "4/5" and "4 stars", but not "1,234", whose comma could be either.
_NUMBER = re.compile(
    r"[$€£]?(-?\d+(?:\.\d+|,\d{1,2})?(?:[Ee][+-]?\d+)?)(?: ?/ ?\d+| [^\d]*|[%$€£])?"
)
_WORD_GAP = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
# A spreadsheet puts a time of day on its day zero, and a date at midnight.
_TIME_OF_DAY = re.compile(r"(?:1899-12-3\d[ T])?(\d\d?:\d\d.*)")
_MIDNIGHT = re.compile(r"[ T]00:00:00(\.0+)?$")


class Details:
    def __init__(
        self, header: Sequence[str], places: dict[str, int], clock: Clock, outcomes: Sequence[str]
    ) -> None:
        self._header = header
        self._places = places
        self._clock = clock
        self._names = [(places[field], field) for field in _NAMES if field in places]
        is_part = "transcript" not in places
        self._outcomes = OUTCOMES.union(map(column_name, outcomes))
        self._extra = [
            (place, _WORD_GAP.sub("_", normalize("NFC", name)).strip("_").lower(), key)
            for place, name in enumerate(header)
            if (key := column_name(name))
            and not name.startswith("Unnamed: ")  # pandas' name for a column without one
            and place not in places.values()
            and not (is_part and key in ROW_DETAILS)
            and not ("sender" in places and key in NOTE_MARKS)
        ]
        self._read_from = [place for place, _ in self._names] + [extra[0] for extra in self._extra]
        self._last: tuple[list[str], Conversation] | None = None

    def conversation(self, cells: list[str]) -> Conversation:
        """With no messages yet."""
        # Most rows repeat the one above. They share its tags, which then are spooled only once.
        said = [cells[place] for place in self._read_from]
        if self._last is None or self._last[0] != said:
            self._last = said, self._facts(cells)
        facts = self._last[1]
        return Conversation(
            id=self._id(cells, self._places["id"]) if "id" in self._places else "",
            started_at=self.time(cells, "started_at"),
            user_id=facts.user_id,
            agent=facts.agent,
            model=facts.model,
            task_id=facts.task_id,
            tags=facts.tags,
            outcomes=facts.outcomes,
            messages=[],
        )

    def time(self, cells: list[str], field: str) -> datetime | None:
        place = self._places.get(field)
        if place is None or is_missing(text := cells[place]):
            return None
        if "date" in self._places and (time_of_day := _TIME_OF_DAY.fullmatch(text)):
            text = f"{_MIDNIGHT.sub('', cells[self._places['date']])} {time_of_day[1]}"
        try:
            return self._clock.read(text)
        except UnreadableTime as error:
            raise BadRecord(f"{self._header[place]} {error}") from None

    def sequence(self, cells: list[str]) -> float | None:
        if "sequence" not in self._places or is_missing(text := cells[self._places["sequence"]]):
            return None
        if (number := read_number(text)) is None:
            raise BadRecord(f"{self._header[self._places['sequence']]} is not a number")
        return number

    def _id(self, cells: list[str], place: int) -> str:
        return read_id(cells[place], self._header[place])

    def _facts(self, cells: list[str]) -> Conversation:
        facts = Conversation(messages=[])
        for place, field in self._names:
            setattr(facts, field, self._id(cells, place) or None)
        for place, name, key in self._extra:
            if not (cell := cells[place]):
                continue
            nested = read_nested(cell) if key in ("tags", "metadata", "outcomes") else None
            if isinstance(nested, dict):
                for inner, value in nested.items():
                    _add(facts, inner, as_cell(value), is_outcome=key == "outcomes")
            elif isinstance(nested, list):
                facts.tags.update(dict.fromkeys(map(as_cell, nested), "true"))
            elif name.startswith(("outcome_", "outcomes_", "tags_")):
                _add(facts, name.partition("_")[2], cell, is_outcome=name[0] == "o")
            else:
                _add(facts, name, cell, is_outcome=key in self._outcomes)
        return facts


def read_number(text: str) -> float | None:
    if text.isdecimal() and len(text) < 16:
        return int(text)
    match = _NUMBER.fullmatch(normalize("NFKC", text[:100]).replace("−", "-"))
    if not match or not math.isfinite(number := float(match[1].replace(",", "."))):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _add(facts: Conversation, name: str, cell: str, *, is_outcome: bool) -> None:
    """An outcome that is neither a number nor yes or no is kept, as a tag."""
    if not cell or (is_outcome and is_missing(cell)):
        return
    outcome = _TRUTHS.get(column_name(cell) or cell, read_number(cell)) if is_outcome else None
    if outcome is None:
        facts.tags.setdefault(name, normalize("NFC", cell))
    else:
        facts.outcomes.setdefault(name, outcome)
