"""Labelling by keyboard: Streamlit's own shortcuts have no minus sign, and drop fast keys."""

from collections.abc import Hashable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from dashboard import access
from dashboard.components.text import tag
from dashboard.data import current_data
from dashboard.views.review.labelling import content
from pipeline.jobs.review.labels import NotSavedError
from pipeline.jobs.review.sitting import Sitting
from pipeline.model.errors import ChatgaugeError
from pipeline.model.metric import title_of
from pipeline.model.review import LONGEST_NOTE
from pipeline.reports.conversation import conversation_detail


class Panel:
    """The server's half of panel.js."""

    def __init__(self, sitting: Sitting, choices: Hashable) -> None:
        self.sitting, self.choices = sitting, choices
        self.key = f"labelling-{uuid4().hex}"
        self._lock = Lock()  # a rerun may start while the one before it is still saving
        self._handled = 0
        self._status = self._error = self._revealed = ""

    def save_steps(self) -> None:
        """Carry out, once each and in order, the steps that the browser has sent."""
        outbox = st.session_state.get(self.key, {}).get("outbox")
        with self._lock:
            self._error = self._status = ""
            for step in outbox["steps"] if outbox else ():
                if step["number"] <= self._handled:
                    continue
                try:
                    self._carry_out(step)
                except NotSavedError as error:
                    self._status = str(error)
                except ChatgaugeError as error:
                    self._error = f"Not saved yet. {error}"
                    break
                self._handled = step["number"]

    def show(self, when_empty: str) -> None:
        access.require("reviewer")  # dealing may mark a label as drawn
        sitting = self.sitting
        policy = sitting.dealer.project.rubric.policy
        with self._lock:
            sitting.fill()
            data = {
                "handled": self._handled,
                "chats": {card.id: content.chat(card) for card in sitting.hand},
                "questions": [
                    content.question(card, metric, policy)
                    for card in sitting.hand
                    for metric in card.metrics
                ],
                "empty": tag("div", when_empty),
                "longestNote": LONGEST_NOTE,
                "canUndo": bool(sitting.steps),
                "canLook": bool(sitting.finished()),
                "revealed": self._revealed,
                "status": self._status or self._last_step(),
                "error": self._error,
            }
        _component()(key=self.key, data=data, on_outbox_change=lambda: None)

    def _carry_out(self, step: dict[str, Any]) -> None:
        access.require("reviewer")
        sitting = self.sitting
        if step["kind"] == "look":
            if seen := sitting.look():
                card, own = seen[0].card, [one.saved.label for one in seen if one.saved.label]
                detail = conversation_detail(current_data().view, card.id)
                self._revealed = content.comparison(card, own, detail)
            return
        self._revealed = ""
        if step["kind"] == "answer":
            sitting.give_answer(step["id"], step["metric"], step["value"], step["note"])
        elif step["kind"] == "skip":
            sitting.skip(step["id"])
        else:
            sitting.undo()

    def _last_step(self) -> str:
        if not self.sitting.steps:
            return ""
        step = self.sitting.steps[-1]
        if label := step.saved.label:
            return f"Saved for {step.card.id}: {title_of(label.metric)}, {title_of(label.answer)}."
        return f"Skipped {step.card.id}."


@cache
def _component() -> ComponentRenderer:
    html, css, js = (
        Path(__file__).with_name(f"panel.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    # Not isolated: transcripts are styled by the page.
    return st.components.v2.component("labelling", html=html, css=css, js=js, isolate_styles=False)
