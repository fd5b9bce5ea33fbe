"""How much of the traffic the scores on a page rest on."""

import streamlit as st

from dashboard.components.text import plain, results_table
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
        headings = ["", *map(title_of, CELL_STATUSES)]
        rows = ([title_of(name), *(f"{n:,}" for n in c.values())] for name, c in cells.items())
        results_table(headings, rows, numbers=range(1, len(headings)))
