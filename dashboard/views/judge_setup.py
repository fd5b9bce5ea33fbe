"""Connect a judge, see what it will cost, and run it."""

import streamlit as st

from dashboard import access
from dashboard.components.links import next_step
from dashboard.components.pending import show_pending
from dashboard.components.text import plain
from dashboard.data import Data
from pipeline.connecting import connect_judge, lacks_key
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.project import Project
from pipeline.settings_file import save_judge_settings

SUGGESTED_MODEL = "gpt-6-luna"


def render(data: Data, filters: Filters) -> None:
    project = data.project
    if model := project.settings.judge.model:
        st.subheader(f"{plain(model)} scores a sample of each day's conversations.", anchor=False)
        if lacks_key(project):
            st.warning("This dashboard does not have the judge's key. Paste it below to run it.")
        else:
            show_pending(data)
    else:
        st.subheader("No judge is connected, so nothing leaves this machine.", anchor=False)
        st.caption(
            "An LLM judge reads a masked sample of each day's conversations and scores them. "
            "You see the cost before it starts."
        )
    if not access.may("admin"):
        st.info(access.takes("admin", "Changing the judge"))
        return
    with st.grid(2, min_column_width=340):
        with st.card("Model and server", height="content"):
            _connection(project)
        with st.card("Daily limits", height="content"):
            _limits(project)
    next_step("Choose what it scores", "metrics")


def _connection(project: Project) -> None:
    judge = project.settings.judge
    with st.form("connection", border=False):
        model = st.text_input("Model", judge.model or SUGGESTED_MODEL)
        url = st.text_input("Server", judge.base_url, help="Any that is compatible with OpenAI's.")
        key = st.text_input(
            "Key",
            type="password",
            autocomplete="off",
            help="Kept in memory until the dashboard stops, and never written to disk. "
            "Leave it empty if the server needs none, or the dashboard has it already.",
        )
        is_sent = st.form_submit_button(
            "Test and connect", type="secondary" if judge.model else "primary"
        )
    st.caption("The test is one call, about an invented conversation.")
    if is_sent:
        access.require("admin")
        try:
            with st.spinner("Asking the judge"):
                connect_judge(project, model.strip(), url.strip(), key.strip())
        except ChatgaugeError as error:
            st.error(plain(str(error)))
        else:
            st.rerun()


def _limits(project: Project) -> None:
    judge = project.settings.judge
    with st.form("limits", border=False):
        limits = {
            "daily_sample": st.number_input(
                "Conversations judged, for each day of traffic",
                0,
                value=judge.daily_sample,
                step=50,
            ),
            "daily_budget_usd": st.number_input(
                "Most dollars spent in a day", 0.0, value=float(judge.daily_budget_usd), step=1.0
            ),
            "daily_call_limit": st.number_input(
                "Most calls in a day",
                0,
                value=judge.daily_call_limit,
                step=500,
                help="It holds when the model's price is unknown too.",
            ),
        }
        if st.form_submit_button("Save the limits"):
            access.require("admin")
            save_judge_settings(project.folder, **limits)
            st.rerun()
