"""How much of the traffic the scores on a page rest on."""

from collections.abc import Mapping
from typing import Unpack

import streamlit as st

from dashboard.components.glossary import definitions
from dashboard.components.links import Wanted, conversations_url, link
from dashboard.components.tables import show_table
from dashboard.components.text import counted, plain
from dashboard.data import Data
from pipeline.model.condition import STATUSES, Condition
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports.summary import CELL_STATUSES, coverage


def show_coverage(data: Data, filters: Filters) -> None:
    if not (cells := data.report(coverage, filters)):
        return
    total = sum(next(iter(cells.values())).values())
    answered = [counts["scored"] + counts["not_applicable"] for counts in cells.values()]
    low, high = min(answered), max(answered)
    least = f"{low:,} to " if low else "up to "
    words = f"Scores rest on {least * (high > low)}{high:,} of {counted(total, 'conversation')}"
    for status in ("failed", "pending"):
        if most := max(counts[status] for counts in cells.values()):
            words += f"; {most:,} {status}"
    with st.container(key="coverage"), st.expander(plain(words), type="compact"):
        coverage_table(data, cells)


def coverage_table(
    data: Data, cells: Mapping[str, Mapping[str, int]], **wanted: Unpack[Wanted]
) -> None:
    values = {"scored": (), **{status.strip("()"): (status,) for status in STATUSES}}

    def cell(name: str, status: str, n: int) -> str:
        if not n or status not in values:
            return f"{n:,}"
        url = conversations_url(Condition("judge", name, values[status]), **wanted)
        return link(url, f"{n:,}")

    rows = ([title_of(name), *(cell(name, *one) for one in c.items())] for name, c in cells.items())
    headings = ["Metric", *(f">{title_of(status)}" for status in CELL_STATUSES)]
    show_table(headings, rows, "coverage", definitions(data))
