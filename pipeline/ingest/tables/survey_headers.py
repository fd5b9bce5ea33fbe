"""Survey tools put more header rows below the column names."""

from dataclasses import dataclass
from itertools import islice
from zoneinfo import available_timezones

from pipeline.ingest.tables.cells import Cells, column_name, read_nested
from pipeline.ingest.tables.rows import Table, unwatched
from pipeline.model.conversation import Rejected


@dataclass(frozen=True)
class SurveyHeader:
    """Qualtrics adds the questions and a row of JSON. SurveyMonkey adds the choices."""

    tool: str  # "qualtrics", "surveymonkey", or "" for any other
    names: list[str]
    more: list[Cells]

    @property
    def last_line(self) -> int:
        return self.more[-1][0] if self.more else 0

    def title(self, place: int) -> str:
        return " ".join([self.names[place], *(cells[place] for _, cells in self.more)])

    def span(self, place: int) -> slice:
        """SurveyMonkey may spread a question over several columns, and names only the first."""
        end = place + 1
        while self.tool == "surveymonkey" and end < len(self.names) and not self.names[end]:
            end += 1
        return slice(place, end)

    def zone(self, place: int) -> str | None:
        about = read_nested(self.more[-1][1][place]) if self.more else None
        zone = about.get("timeZone") if isinstance(about, dict) else None
        return zone if isinstance(zone, str) and zone in available_timezones() else None


def read_survey_header(table: Table) -> SurveyHeader:
    top = [row for row in islice(table.rows(unwatched), 2) if not isinstance(row, Rejected)]
    for count, (_, cells) in enumerate(top, 1):
        if any('"ImportId"' in cell for cell in cells):
            return SurveyHeader("qualtrics", table.header, top[:count])
    names = list(map(column_name, table.header))
    if "respondentid" in names and top and not top[0][1][names.index("respondentid")]:
        return SurveyHeader("surveymonkey", table.header, top[:1])
    return SurveyHeader("", table.header, [])
