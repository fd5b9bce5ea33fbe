"""Bar charts of counts and shares."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go
import polars as pl

from dashboard.charts.style import TRAFFIC, figure, in_full, label

MOST_BARS = 12
MOST_TURNS = 15
PIXELS_PER_CHAR = 6


def ranked(
    names: Sequence[str], values: Sequence[float], texts: Sequence[str], colour: str
) -> go.Figure:
    """Horizontal bars, top to bottom in the order given."""
    rows = list(range(len(names)))
    chart = figure(max(min(44 * len(names), 300), 26 * len(names) + 30, 90))
    chart.add_bar(x=values, y=rows, text=texts, orientation="h", marker_color=colour, width=0.66)
    chart.update_traces(textposition="outside", cliponaxis=False)
    chart.update_traces(hovertext=[in_full(name) for name in names], hoverinfo="text")
    chart.update_xaxes(visible=False, range=[0, max(values) or 1])
    chart.update_layout(margin_r=8 + PIXELS_PER_CHAR * max(map(len, texts)))
    # By position, since two long names can be the same once shortened.
    chart.update_yaxes(
        tickvals=rows,
        ticktext=[label(n) for n in names],
        autorange="reversed",
        showgrid=False,
        zeroline=False,
    )
    return chart


def mix(counts: pl.DataFrame) -> go.Figure:
    """From names and `n`, largest first."""
    names, sizes = counts.to_series(0).to_list(), counts["n"].to_list()
    if len(names) > MOST_BARS:
        kept = MOST_BARS - 1
        names, sizes = (
            [*names[:kept], f"{len(names) - kept} more"],
            [*sizes[:kept], sum(sizes[kept:])],
        )
    return ranked(names, sizes, [f"{n / sum(sizes):.0%} ({n:,})" for n in sizes], TRAFFIC)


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
