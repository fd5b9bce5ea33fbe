"""Conversations in a list, each with the two answers that it was given."""

from collections.abc import Callable, Mapping
from math import ceil
from typing import Any

import polars as pl
import streamlit as st

from dashboard.components.links import conversation_link
from dashboard.components.text import chip, muted, tag
from dashboard.data import Data
from pipeline.warehouse.queries.pairs import openings

PAGE_SIZE = 6


def list_with_answers(
    data: Data,
    rows: pl.DataFrame,
    answers: Callable[[Mapping[str, Any]], list[str]],
    metric: str,
    key: str,
) -> None:
    """`rows` have a `conversation_id`, a `day`, and whatever `answers` reads."""
    listing, page = st.container(gap="xsmall"), 1
    if rows.height > PAGE_SIZE:
        pages = ceil(rows.height / PAGE_SIZE)
        page = st.pagination(pages, key=f"{key} {pages}", persist_state="session")
    shown = rows.slice((page - 1) * PAGE_SIZE, PAGE_SIZE)
    facts = data.query(openings, tuple(shown["conversation_id"]), tuple(shown["day"]))
    for row in shown.join(facts, on="conversation_id", maintain_order="left").iter_rows(named=True):
        with listing.container(horizontal=True, wrap=False, vertical_alignment="center"):
            opening = tag("div", row["opening"] or "(The user said nothing.)", css="opening")
            about = muted(f"{row['day']:%b %d, %Y}", row["agent"], row["model"], row["intent"])
            st.html(
                tag(
                    "div",
                    tag("div", opening, about),
                    tag("div", *map(chip, answers(row))),
                    css="answered",
                )
            )
            conversation_link(row["conversation_id"], metric)
