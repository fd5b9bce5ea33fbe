"""What to do when a view has nothing to show."""

import streamlit as st

from pipeline.project import Project


def no_scores(project: Project) -> None:
    if project.judge_version:
        st.markdown(
            "The judge has scored nothing here yet. Run it, and see why it stopped or failed:"
        )
        _command(project, "run")
        _command(project, "status")
        return
    st.markdown(
        "No judge is set up, so there are no scores. Name a model in `chatgauge.toml`, "
        "set `OPENAI_API_KEY` (or add `base_url` for another server), and run again:"
    )
    st.code('[judge]\nmodel = "gpt-6-luna"', language="toml")
    _command(project, "run")


def no_labels(project: Project) -> None:
    st.markdown(
        "To check the judge, label conversations on the Review page, or import labels. The file "
        "has the columns `conversation_id, metric, value, rater`. Add `--random` if the "
        "conversations were drawn at random."
    )
    _command(project, "import labels labels.csv")


def no_surveys(project: Project) -> None:
    st.markdown("No survey answers here. Import a file of `conversation_id, score`, from 0 to 10:")
    _command(project, "import surveys surveys.csv")


def no_predictions(project: Project) -> None:
    st.markdown("No predictions here. Have the judge score `predicted_nps` in `chatgauge.toml`:")
    st.code(
        '[judge]\nmodel = "gpt-6-luna"\nmetrics = ["utility", "task_completed", "predicted_nps"]',
        language="toml",
    )
    _command(project, "run")


def _command(project: Project, words: str) -> None:
    st.code(project.command(words), language=None, wrap_lines=True)
