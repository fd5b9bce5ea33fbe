"""What waits for the judge, what it would cost, and the button that runs it."""

import streamlit as st

from dashboard import access
from dashboard.components.links import OVERVIEW, next_step
from dashboard.components.progress import progress_bar
from dashboard.components.text import plain
from dashboard.data import Data
from pipeline.jobs.judging.forecast import Forecast, forecast
from pipeline.project import Project
from pipeline.reports import wording
from pipeline.reports.status import spending_mark
from pipeline.reports.view import View
from pipeline.run import run


def show_pending(data: Data) -> None:
    if account := st.session_state.pop("judged", None):
        lines = [*wording.judge_account(account), account.fault or ""]
        (st.warning if account.fault else st.success)(plain(" ".join(lines)))
        if account.judged:
            next_step("See the scores", OVERVIEW)
    expected = data.report(_forecast, spending_mark(data.view))
    if expected.calls:
        with st.card("Waiting for the judge"):
            st.markdown(plain(" ".join(expected.lines())))
            if st.button("Score them now", type="primary", disabled=not access.may("admin")):
                access.require("admin")
                project = Project(data.project.folder)
                st.session_state["judged"] = run(project, progress=progress_bar())
                st.rerun()


def _forecast(view: View, mark: object) -> Forecast:
    """`mark` changes with the day and its spending, so a remembered forecast is never stale."""
    return forecast(view.project)
