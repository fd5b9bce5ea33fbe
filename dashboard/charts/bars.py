"""Bar charts of counts and shares."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from dashboard.charts.style import figure, label

MOST_BARS = 12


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
