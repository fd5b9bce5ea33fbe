"""Says why a table cannot be read, with the settings that would mend it.

The words are stored and shown, so they quote column names and never a cell.
"""

import json
import re

from pipeline.ingest.tables.cells import column_name
from pipeline.ingest.tables.columns import NEEDS
from pipeline.ingest.tables.layout import Layout
from pipeline.ingest.tables.rows import Table
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.source_settings import FIELDS

# Above this share, a run would store conversations with half of their words missing.
MOST_UNKNOWN_SENDERS = 0.25
MOST_COLUMNS_SHOWN = 40

_NAME = re.compile(r"(?!.*(@|\d{3}))[^\W\d][^!,:]{0,59}")
_SHORT_NAME = re.compile(r"(\S+ ){0,2}\S*[^\s.?]")
_ID_NAME = re.compile(r"^([A-Za-z]+[ _])?(id|ID|Id)$|^[a-z]+Id$")
# Columns that give away a file meant for another command.
_IMPORTS = {
    ("metric", "value"): "labels",
    ("conversationid", "score"): "surveys",
    ("responseid", "recordeddate"): "surveys",
    ("respondentid",): "surveys",
    ("conversationid", "intent"): "intents",
}


def layout_fault(table: Table, layout: Layout) -> str | None:
    if not table.header:
        return f"{table.file} is empty."
    if layout.misspelt:
        return (
            f"{table.file} lacks the column that {SETTINGS_FILE} gives for {layout.misspelt[0]} "
            f"under [source.columns]. {columns_of(table)}"
        )
    if layout.missing:
        return _unknown_layout(table, layout)
    if twice := [p for p in layout.places.values() if _is_named_twice(table, p)]:
        name = table.header[twice[0]]
        return f"{table.file} has two columns named {name}. Rename or remove one."
    roles = list(map(layout.senders.role, layout.speakers))
    has_both_sides = "user" in roles and ("assistant" in roles or "human" in roles)
    if None in roles and (
        not has_both_sides or roles.count(None) > MOST_UNKNOWN_SENDERS * len(roles)
    ):
        column = table.header[layout.places.get("sender", layout.places.get("transcript", 0))]
        return (
            f"{table.file}: cannot tell who is the user and who the assistant in column {column}. "
            f"Paste this into {SETTINGS_FILE}, with the senders as they are written there:\n\n"
            '[source.roles]\nuser = ["…"]\nassistant = ["…"]\n'
            '# human = ["…"]  # people on the support side\n# note = ["…"]  # internal notes'
        )
    return None


def columns_of(table: Table) -> str:
    if not _has_a_header(table):
        return "Its first row does not look like column names; add a header row if it has none."
    names = [name for name in table.header if _NAME.fullmatch(name)][:MOST_COLUMNS_SHOWN]
    more = len(list(filter(None, table.header))) - len(names)
    return f"Its columns are: {', '.join(names)}{f', and {more:,} more' if more else ''}."


def _unknown_layout(table: Table, layout: Layout) -> str:
    def line(field: str) -> str:
        name = table.header[layout.places[field]] if field in layout.places else "…"
        return f"{field} = {json.dumps(name, ensure_ascii=False)}  # {FIELDS[field]}"

    needed = [field for field in FIELDS if field in NEEDS[layout.kind]]
    others = [field for kind in NEEDS if kind != layout.kind for field in NEEDS[kind]]
    lacking = ", or ".join(FIELDS[field] for field in needed if field in layout.missing)
    names = set(map(column_name, table.header))
    imports = [what for marks, what in _IMPORTS.items() if names.issuperset(marks)]
    return "\n".join(
        [
            f"{table.file}: cannot tell which column holds {lacking}. {columns_of(table)}",
            *(f"If it holds {what}, use: chatgauge import {what}" for what in imports[:1]),
            f"Paste this into {SETTINGS_FILE}, with a column's name in place of each …\n",
            "[source.columns]",
            *map(line, needed),
            *([] if "at" in layout.places else [f"# {line('at')}"]),
            "# Or, if the rows are laid out in another way:",
            *(f"# {line(field)}" for field in others if field not in needed),
        ]
    )


def _is_named_twice(table: Table, place: int) -> bool:
    """A column that a join brought in twice, with the same cells, does no harm."""
    twins = (other for other, name in enumerate(table.header) if name == table.header[place])
    return any(row[other] != row[place] for other in twins for row in table.head)


def _has_a_header(table: Table) -> bool:
    """Without one, the first row is data: it holds a sentence or a number, or recurs below."""
    if any(_ID_NAME.search(name) for name in table.header):
        return True
    names = [(place, name) for place, name in enumerate(table.header) if name]
    recurs = any(row[place] == name for place, name in names for row in table.head)
    odd = sum(not _SHORT_NAME.fullmatch(name) or not _NAME.fullmatch(name) for _, name in names)
    return len(names) > 1 and bool(table.head) and not recurs and odd <= len(names) // 4
