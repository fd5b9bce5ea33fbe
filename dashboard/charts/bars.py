"""Bar charts of counts and shares."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go
import polars as pl

from dashboard.charts.style import TRAFFIC, figure, label

MOST_BARS = 12
MOST_TURNS = 15


def shapes(
    values: Sequence[str], shares: Mapping[str, tuple[Sequence[float], str]], axis: str = ""
) -> go.Figure:
    """Distributions over the same values, side by side. Each name has its shares and its colour."""
    chart = figure(300, legend=len(shares) > 1)
    for name, (heights, colour) in shares.items():
        chart.add_bar(x=[label(v) for v in values], y=heights, name=name, marker_color=colour)
    if len(values) == 1:
        chart.update_layout(bargap=0.7)
    chart.update_traces(hovertemplate="%{x}: %{y:.1%}<extra></extra>")
    if len(values) * len(shares) <= MOST_BARS:
        chart.update_traces(texttemplate="%{y:.0%}", textposition="outside", cliponaxis=False)
    chart.update_xaxes(type="category", title=axis, tickangle=0)
    return chart.update_yaxes(tickformat=".0%")


def turn_counts(counts: pl.DataFrame) -> go.Figure:
    """From `turns` and `n`. The long tail is one bar."""
    sizes = dict(counts.group_by(pl.col("turns").clip(0, MOST_TURNS)).agg(pl.sum("n")).iter_rows())
    turns = turns_shown(counts)
    heights = [sizes.get(count, 0) / sum(sizes.values()) for count in turns]
    names = [f"{count}{'+' * (count == MOST_TURNS)}" for count in turns]
    return shapes(names, {"Turns": (heights, TRAFFIC)})


def turns_shown(counts: pl.DataFrame) -> range:
    turns = counts["turns"].clip(0, MOST_TURNS).to_list()
    return range(min(turns), max(turns) + 1)
