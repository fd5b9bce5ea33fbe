"""Tables, and their downloads."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from html import unescape

import polars as pl
import streamlit as st

from dashboard.components.text import Html, defined, tag
from pipeline.export.tables import as_file, frame_of_cells

Rows = Iterable[Sequence[object]]

_TAG = re.compile(r"<[^>]*>")


def show_table(
    headings: Sequence[str],
    rows: Rows,
    name: str | None = None,
    meanings: Mapping[str, str] | None = None,
) -> None:
    """A heading that starts with > is of a column of numbers. With a name, it can be downloaded.

    A heading or a row's first cell that is among `meanings` shows its own under the pointer.
    """
    titles, cells = [heading.removeprefix(">") for heading in headings], list(rows)

    def line(cell: str, values: Sequence[object]) -> Html:
        pairs = zip(values, headings, strict=True)
        return tag("tr", *(tag(cell, v, css="number" * h.startswith(">")) for v, h in pairs))

    def explained(words: object) -> Html:
        return defined(words, (meanings or {}).get(str(words), ""))

    body = (line("td", [explained(first), *rest]) for first, *rest in cells)
    table = tag("table", line("th", list(map(explained, titles))), *body, css="results")
    st.html(tag("div", table, css="scrolls"))
    if name:
        downloads(name, lambda: frame_of_cells(titles, [list(map(_text, row)) for row in cells]))


def downloads(name: str, frame: Callable[[], pl.DataFrame]) -> None:
    """The frame is made only when a button is pressed."""
    with st.container(
        horizontal=True, horizontal_alignment="right", gap="small", key=f"downloads {name}"
    ):
        for kind in ("csv", "xlsx"):
            st.download_button(
                kind.upper(),
                partial(lambda kind: as_file(frame(), kind), kind),
                file_name=f"{name.replace(' ', '-')}.{kind}",
                key=f"download {name} {kind}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )


def _text(cell: object) -> str:
    return unescape(_TAG.sub("", cell)) if isinstance(cell, Html) else str(cell)
