"""Differences with their intervals."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.style import BAD, GOOD, JUDGE, TRAFFIC, figure, label
from pipeline.reports.comparison.findings import direction
from pipeline.reports.comparison.results import Difference
from pipeline.reports.wording import change_interval

_COLOURS = {"better": GOOD, "worse": BAD, "higher": JUDGE, "lower": JUDGE, "unclear": TRAFFIC}


def segment_differences(differences: Sequence[Difference]) -> go.Figure:
    """One series, a row for each segment. Each verdict is written out, so colour is only an aid."""
    series, rows = differences[0].series, list(range(len(differences)))
    colours = [_COLOURS[direction(d)] for d in differences]
    chart = figure(30 * len(differences) + 70)
    chart.layout.shapes = [
        {"x0": d.estimate.low, "x1": d.estimate.high, "y0": row, "y1": row}
        | {"type": "line", "line": {"color": colour, "width": 2}, "layer": "below"}
        for row, (d, colour) in enumerate(zip(differences, colours, strict=True))
    ]
    chart.add_scatter(
        x=[d.estimate.value for d in differences],
        y=rows,
        mode="markers+text",
        text=[direction(d) * d.is_clear for d in differences],
        textposition="top center",
        cliponaxis=False,
        marker={"color": colours, "size": 11},
        hoverinfo="text",
        hovertext=[
            f"{series.format_change(d.estimate.value)} ({change_interval(series, d.estimate)}); "
            f"n = {d.n_a:,} and {d.n_b:,}"
            for d in differences
        ],
    )
    chart.update_xaxes(
        title="B − A, with 95% intervals",
        tickformat=".0%" if series.is_rate else "~g",
        showgrid=True,
        rangemode="tozero",
        zeroline=True,
        zerolinecolor=TRAFFIC,
    )
    names = [label(d.segment.name if d.segment else "") for d in differences]
    return chart.update_yaxes(
        tickvals=rows, ticktext=names, range=[len(rows) - 0.5, -0.7], showgrid=False, zeroline=False
    )
