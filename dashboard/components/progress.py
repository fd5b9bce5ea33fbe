import time

import streamlit as st

from pipeline.model.progress import Progress

REDRAW_SECONDS = 0.2


def progress_bar() -> Progress:
    bar, drawn_at = st.progress(0.0, "Starting"), 0.0

    def update(stage: str, done: int, total: int) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at >= REDRAW_SECONDS:
            drawn_at = time.monotonic()
            bar.progress(min(done / max(total, 1), 1.0), f"{stage}. Stay on this page.")

    return update
