"""What to do when a view has nothing to show."""

import streamlit as st

from dashboard.components.links import next_step
from pipeline.project import Project


def no_scores(project: Project) -> None:
    if project.base_version:
        st.markdown("The judge has scored nothing here yet.")
        _steps(("runs", "Run it, or see why it stopped", None))
    else:
        st.markdown("No judge is set up, so there are no scores.")
        _steps(("connect", "Connect a judge", None), ("import", "Import verdicts", "Verdicts"))


def no_labels() -> None:
    st.markdown("To check the judge, people must label some of the conversations that it scored.")
    _steps(("review", "Start reviewing", None), ("import", "Import labels", "Labels"))


def no_surveys() -> None:
    st.markdown("No survey answers here. They give your Net Promoter Score (NPS).")
    _steps(("import", "Import survey answers", "Surveys"))


def no_predictions() -> None:
    st.markdown("No predictions here. They come once the judge scores **Predicted NPS**.")
    _steps(("metrics", "Choose the judge's metrics", None))


def _steps(*steps: tuple[str, str, str | None]) -> None:
    """Each is a page, a label and, for the Import page, what to import."""
    with st.container(horizontal=True):
        for path, label, what in steps:
            next_step(label, path, what=what)
