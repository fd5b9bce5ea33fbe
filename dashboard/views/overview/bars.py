"""Bars as plain links. The browser draws them in a fraction of a chart's time."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
import streamlit as st

from dashboard.charts.style import TRAFFIC
from dashboard.components.links import conversations_url, link
from dashboard.components.text import Html, tag
from pipeline.model.condition import Condition

MOST_BARS = 12


class Bar(NamedTuple):
    name: str
    size: float
    words: str
    url: str


def show_bars(bars: Sequence[Bar], colour: str) -> None:
    longest = max((bar.size for bar in bars), default=0) or 1
    rows = []
    for bar in bars:
        name = tag("span", bar.name, css="name", title=bar.name)
        filled = Html(f'<i style="width: {bar.size / longest:.1%}; background: {colour}"></i>')
        rows.append(link(bar.url, name, filled, tag("span", bar.words, css="figure")))
    st.html(tag("div", *rows, css="bars"))


def show_mix(counts: pl.DataFrame) -> None:
    """From intents or agents and their `n`, largest first. The last bar may sum many small ones."""
    total, rows = sum(counts["n"]), counts.rows()
    alone = len(rows) if len(rows) <= MOST_BARS else MOST_BARS - 1
    bars = []
    for group in filter(None, [*([row] for row in rows[:alone]), rows[alone:]]):
        names, n = [name for name, _ in group], sum(n for _, n in group)
        is_intent = "intent" in counts
        url = conversations_url(intent=names) if is_intent else conversations_url(agent=names)
        title = f"{len(names)} more" if names[1:] else names[0]
        bars.append(Bar(title, n, f"{n / total:.0%} ({n:,})", url))
    show_bars(bars, TRAFFIC)


def show_turns(counts: pl.DataFrame) -> None:
    """From `turns` and `n`. The long tail is one bar."""
    sizes = dict(counts.group_by(pl.col("turns").clip(0, MOST_BARS)).agg(pl.sum("n")).iter_rows())
    bars = []
    for turns in range(min(sizes), max(sizes) + 1):
        is_tail, share = turns == MOST_BARS, sizes.get(turns, 0) / sum(sizes.values())
        so_many = Condition("signal", "turns", low=turns, high=None if is_tail else turns)
        bars.append(
            Bar(f"{turns}{'+' * is_tail}", share, f"{share:.0%}", conversations_url(so_many))
        )
    show_bars(bars, TRAFFIC)
