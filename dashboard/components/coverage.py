"""How much of the traffic the scores on a page rest on."""

from collections.abc import Mapping

import streamlit as st

from dashboard.components.tables import show_table
from dashboard.components.text import plain
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports.summary import CELL_STATUSES, coverage


def show_coverage(data: Data, filters: Filters) -> None:
    if not (cells := data.report(coverage, filters)):
        return
    total = sum(next(iter(cells.values())).values())
    answered = [counts["scored"] + counts["not_applicable"] for counts in cells.values()]
    low, high = min(answered), max(answered)
    words = f"Scores rest on {low:,}{f' to {high:,}' * (high > low)} of {total:,} conversations"
    for status in ("failed", "pending"):
        if most := max(counts[status] for counts in cells.values()):
            words += f"; {most:,} {status}"
    with st.expander(plain(words), type="compact"):
        coverage_table(cells)


def coverage_table(cells: Mapping[str, Mapping[str, int]]) -> None:
    rows = ([title_of(name), *(f"{n:,}" for n in c.values())] for name, c in cells.items())
    show_table(["", *(f">{title_of(status)}" for status in CELL_STATUSES)], rows, "coverage")
