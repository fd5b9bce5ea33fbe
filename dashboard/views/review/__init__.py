"""What would a person say?"""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from dashboard import access
from dashboard.components.text import counted, plain
from dashboard.data import Data, current_data
from dashboard.views.review.freezing import freeze_labels
from dashboard.views.review.labelling import Panel
from pipeline.jobs.review.dealer import Dealer
from pipeline.jobs.review.holds import Holds
from pipeline.jobs.review.publishing import wait_for_labels
from pipeline.jobs.review.sitting import Sitting
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.model.review import Queue
from pipeline.reports.review import default_metrics, progress_in_words
from pipeline.warehouse.queries.review_candidates import count_disagreements
from pipeline.warehouse.reader import Warehouse

WAIT_SECONDS = 3


class _Words(NamedTuple):
    title: str
    purpose: str
    when_empty: str


_QUEUES: dict[Queue, _Words] = {
    "random": _Words(
        "Random spot-check",
        "Drawn at random from all traffic: only these labels feed the estimates.",
        "Nothing is left to spot-check. New conversations join the queue as they arrive.",
    ),
    "priority": _Words(
        "Priority",
        "Flagged, disputed and low-confidence conversations, mixed. These labels teach the "
        "judge and stay out of the estimates.",
        "Nothing flagged, disputed or unsure is left. Go on with the random spot-check.",
    ),
    "disagreements": _Words(
        "Disagreements",
        "Your answer decides, and each reviewer's own label is kept.",
        "Nothing is left to settle. Disagreements appear here once two people have labelled "
        "the same conversation.",
    ),
}


def render(data: Data, filters: Filters) -> None:
    if not access.may("reviewer"):
        st.info(access.takes("reviewer", "Labelling"))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        queue = st.segmented_control(
            "Queue",
            list(_QUEUES),
            default="random",
            required=True,
            format_func=lambda name: _QUEUES[name].title,
            label_visibility="collapsed",
            key="queue",
            bind="query-params",
        )
        names = _pick_metrics(data, queue)
        freeze_labels(data)
    if not (rater := access.signature(inline=True)):
        st.caption("Type your name and press Enter to begin: your labels are signed with it.")
    elif not names:
        st.info("Pick at least one metric to label.")
    else:
        _label(_panel(data, rater, queue, names))


def _pick_metrics(data: Data, queue: Queue) -> list[str]:
    if queue == "disagreements":
        st.space("stretch")
        return list(data.project.metrics)
    return st.multiselect(
        "Metrics to label",
        list(data.project.metrics),
        default=data.report(default_metrics),
        format_func=title_of,
        placeholder="Metrics to label",
        label_visibility="collapsed",
        key="label",
        bind="query-params",
        persist_state="session",
    )


def _panel(data: Data, rater: str, queue: Queue, names: list[str]) -> Panel:
    metrics = tuple(data.project.metrics[name] for name in names)
    choices = rater, queue, metrics
    old: Panel | None = st.session_state.get("review panel")
    if old:
        old.save_steps()
        # Its key is gone after a visit to another page, where the judge may have been seen.
        if old.choices == choices and old.key in st.session_state:
            return old
        old.sitting.leave()
    if queue == "disagreements":
        wait_for_labels(WAIT_SECONDS)
    dealer = Dealer(data.project, rater, queue, metrics, _holds(data.project.folder), _warehouse)
    st.session_state["review panel"] = panel = Panel(Sitting(dealer), choices)
    return panel


@st.fragment
def _label(panel: Panel) -> None:
    """A key press reruns only this."""
    dealer, words = panel.sitting.dealer, _QUEUES[panel.sitting.dealer.queue]
    caption = st.container()
    try:
        panel.save_steps()
        panel.show(words.when_empty)
        caption.caption(f"{words.purpose} {_progress(dealer)}")
    except ChatgaugeError as error:
        st.error(plain(str(error)))


def _progress(dealer: Dealer) -> str:
    if dealer.queue == "disagreements":
        return f"{counted(current_data().query(count_disagreements), 'conversation')} to settle."
    return progress_in_words(dealer.project, dealer.queue, dealer.rater, dealer.metrics[0].name)


def _warehouse() -> Warehouse:
    return current_data().view.warehouse


@st.cache_resource(show_spinner=False)
def _holds(folder: Path) -> Holds:
    return Holds()
