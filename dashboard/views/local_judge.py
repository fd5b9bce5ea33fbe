"""What can be scored without an LLM, and how well?"""

import streamlit as st

from dashboard import access
from dashboard.components.glossary import definitions
from dashboard.components.links import next_step
from dashboard.components.progress import progress_bar
from dashboard.components.tables import show_table
from dashboard.data import Data
from pipeline.jobs.local_judge import update_local_judge
from pipeline.model.filters import Filters
from pipeline.reports.local_judge import local_judge_in_short, local_judge_report, skill_table


def render(data: Data, filters: Filters) -> None:
    found = local_judge_report(data.view, filters)
    st.subheader(local_judge_in_short(found), anchor=False)
    st.caption(
        "It learns from this project's labels and verdicts, on this machine, and flags "
        "conversations that nobody else has rated. Its scores are a series of their own: they "
        "never stand in for the judge's in a comparison or an alert."
    )
    if found:
        with st.card(
            "How well it predicts",
            caption="On conversations that it had not learned from. In brackets: what always "
            "giving one answer would get. Error is the root mean square, so lower is better.",
        ):
            show_table(*skill_table(found), "local judge", definitions(data))
    row = st.container(horizontal=True, vertical_alignment="center")
    if row.button(
        "Learn again now",
        help="Runs do this once the ratings have grown by a quarter. It scores all history again.",
        disabled=not access.may("admin"),
    ):
        access.require("admin")
        with data.project.only_run():
            update_local_judge(data.project, progress_bar(), relearn=True)
        st.rerun()
    with row:
        next_step("Label some conversations", "review")
