"""Imports a file of labels, verdicts, survey answers or intents."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from dashboard import access
from dashboard.components.progress import progress_bar
from pipeline.jobs.account import Account
from pipeline.jobs.imports import import_intents, import_labels, import_surveys, import_verdicts
from pipeline.model.errors import ChatgaugeError
from pipeline.project import Project

KINDS = {
    "Labels": "People's ratings: `conversation_id, metric, value, rater`, and `note` if you like.",
    "Surveys": "How likely users are to recommend you: `conversation_id, score`, from 0 to 10.",
    "Verdicts": "Another judge's ratings: `conversation_id, metric, value, rater`.",
    "Intents": "What users came for: `conversation_id, intent`.",
}


def import_ratings(project: Project, kind: str, key: str) -> Account | None:
    """Return the account once the file is imported."""
    upload = st.file_uploader(f"Drop a file of {kind.lower()} here", key=f"{key} {kind}")
    st.caption(f"{KINDS[kind]} CSV, XLSX, Parquet or JSON Lines.")
    is_random = kind == "Labels" and st.checkbox(
        "These conversations were drawn at random",
        help="Only such labels can correct the judge's scores.",
    )
    if not upload or not st.button("Import", type="primary"):
        return None
    access.require("admin")
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(upload.name).name)
        path.write_bytes(upload.getbuffer())
        try:
            if kind == "Labels":
                return import_labels(
                    project, path, progress_bar(), random=is_random, name=upload.name
                )
            job = {
                "Surveys": import_surveys,
                "Verdicts": import_verdicts,
                "Intents": import_intents,
            }
            return job[kind](project, path, progress_bar(), name=upload.name)
        except ChatgaugeError as error:
            raise ChatgaugeError(str(error).replace(str(path), upload.name)) from None
