"""What files of labels, surveys and intents share: their formats, and the conversation's id."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from pipeline.ingest.canonical import MAX_NAME_CHARS, BadRecord
from pipeline.ingest.documents.parsing import parse
from pipeline.ingest.documents.scanner import Scanner
from pipeline.ingest.items import SetAside
from pipeline.ingest.sources import is_json
from pipeline.ingest.tables.advice import columns_of
from pipeline.ingest.tables.cells import column_name
from pipeline.ingest.tables.names import CONVERSATION_IDS, USUAL_COLUMNS
from pipeline.ingest.tables.records import Record, table_of_records
from pipeline.ingest.tables.rows import Table, explained, open_tables, unwatched, unzipped
from pipeline.model.conversation import Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import Settings

T = TypeVar("T")
Columns = Mapping[str, Sequence[str]]  # a field → its usual names, the likeliest first

OTHER_SHEET = SetAside("sheets without these columns")


class MissingColumn(ChatgaugeError):
    def __init__(self, table: Table, missing: Iterable[str], needed: Iterable[str]) -> None:
        super().__init__(
            f"{table.file} has no column {', '.join(missing)}. It needs: {', '.join(needed)}. "
            + columns_of(table)
        )


def read_tables(
    path: Path, known: Iterable[Iterable[str]], read: Callable[[Table], Iterable[T]]
) -> Iterator[T | SetAside]:
    """Every sheet is read for which `read` does not raise MissingColumn."""
    faults: list[MissingColumn] = []
    was_read = False
    for table in _tables(path, set(chain(*known))):
        try:
            yield from read(table)
            was_read = True
        except MissingColumn as fault:
            faults.append(fault)
    if not was_read:
        raise faults[0] if faults else ChatgaugeError(f"{path} is empty.")
    yield from [OTHER_SHEET] * len(faults)


def id_names(settings: Settings) -> tuple[str, ...]:
    """A team that calls its id something else in conversations does so here too."""
    own = column_name(settings.source.columns.get("id", ""))
    return (CONVERSATION_IDS[0], *([own] if own not in ("", "id") else []), *CONVERSATION_IDS[1:])


def user_names(settings: Settings) -> tuple[str, ...]:
    usual, own = USUAL_COLUMNS["user_id"], settings.source.columns.get("user_id")
    return (usual[0], *([column_name(own)] if own else []), *usual[1:])


def find_columns(table: Table, columns: Columns, needed: Collection[str] = ()) -> dict[str, int]:
    # Flattened JSON names a column by its path: person_properties.conversation_id.
    names = [column_name(name.rpartition(".")[2] or name) for name in table.header]
    places: dict[str, int] = {}
    for field, usual in columns.items():
        if name := next((name for name in usual if name in names), None):
            places[field] = place = names.index(name)
            twins = [other for other in range(place + 1, len(names)) if names[other] == name]
            if field in needed and any(r[place] != r[t] for t in twins for r in table.head):
                raise ChatgaugeError(
                    f"{table.file} has two columns named {table.header[place]}. Remove one."
                )
    if missing := [field for field in needed if field not in places]:
        raise MissingColumn(table, missing, needed)
    return places


def converted(
    table: Table, convert: Callable[[list[str]], Iterable[T]], after_line: int = 0
) -> Iterator[T | Rejected]:
    for row in table.rows(unwatched):
        if isinstance(row, Rejected):
            yield row
        elif row[0] > after_line:
            try:
                yield from convert(row[1])
            except BadRecord as error:
                yield table.rejected(row[0], error)


def required(cell: str, what: str) -> str:
    if not 0 < len(cell) <= MAX_NAME_CHARS:
        raise BadRecord(f"{what} is {'too long' if cell else 'empty'}")
    return cell


def _tables(path: Path, known: Collection[str]) -> Iterator[Table]:
    with explained(str(path)):
        if not is_json(path, path.name):
            yield from open_tables(path, str(path), known)
            return
        table = table_of_records(lambda: _records(path), str(path))
    if table.header:
        yield table
    elif fault := next(iter(table.rows(unwatched)), None):
        raise ChatgaugeError(f"{fault}." if isinstance(fault, Rejected) else f"{path} is empty.")


def _records(path: Path) -> Iterator[Record | Rejected]:
    with path.open("rb") as raw:
        for line, text in Scanner(unzipped(raw)).records():
            try:
                if isinstance(text, BadRecord):
                    raise text
                if not isinstance(value := parse(text), dict):
                    raise BadRecord("is not a JSON object")
            except BadRecord as error:
                yield Rejected(str(path), line, str(error))
            else:
                yield from enumerate(map(_flat, _listed(value)), line)


def _listed(record: dict[str, Any]) -> list[dict[str, Any]]:
    """An API's page holds its records in one list, and names no conversation itself."""
    lists = [v for v in record.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) != 1 or any(column_name(key) in (*CONVERSATION_IDS, "id") for key in record):
        return [record]
    return [item for item in lists[0] if isinstance(item, dict)]


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """What is nested one level down counts too, as a survey's properties do."""
    nested = [value for value in record.values() if isinstance(value, dict)]
    if not nested:
        return record
    inner = {key: value for part in nested for key, value in part.items() if key != "id"}
    return inner | {key: value for key, value in record.items() if not isinstance(value, dict)}
