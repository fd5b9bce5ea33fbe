"""The corrected score, to go beside the judge's own."""

import streamlit as st

from dashboard.components.text import tag
from dashboard.data import Data
from pipeline.model.filters import Filters
from pipeline.model.series import Series
from pipeline.reports.agreement.corrected import (
    corrected_basis,
    corrected_in_words,
    corrected_score,
)

MEANING = "What people would have said of this traffic, with its 95% interval."


def show_corrected(data: Data, series: Series, filters: Filters) -> None:
    """Nothing, unless it is a judge's series with enough random labels."""
    if series.source == "judge" and (score := data.report(corrected_score, series.metric, filters)):
        part = ", for part of the traffic" * (score.share_covered < 1)
        title = tag("b", f"Corrected by people{part}")
        explained = f"{MEANING} {corrected_basis(series, score)}"
        words = tag("div", corrected_in_words(series, score))
        st.html(tag("div", title, words, css="muted", title=explained))
