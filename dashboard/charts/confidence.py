"""How often a judge is right, against how sure it said it was."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.style import JUDGE, TRAFFIC, figure, tint
from pipeline.analysis.harness import Band


def right_by_confidence(bands: Sequence[Band]) -> go.Figure:
    chart = figure(280)
    start = min(0.45, bands[0].confidence - 0.05)
    line = {"color": TRAFFIC, "width": 1, "dash": "dot"}
    chart.add_scatter(x=[start, 1], y=[start, 1], mode="lines", line=line, hoverinfo="skip")
    rates = [band.exact for band in bands]
    chart.add_scatter(
        x=[band.confidence for band in bands],
        y=[rate.value for rate in rates],
        error_y={
            "array": [0 if r.high is None else r.high - r.value for r in rates],
            "arrayminus": [0 if r.low is None else r.value - r.low for r in rates],
            "color": tint(JUDGE, 0.45),
            "width": 0,
        },
        mode="markers",
        marker={"color": JUDGE, "size": 9},
        hoverinfo="text",
        hovertext=[f"Right on {band.exact.value:.0%}; n = {band.n:,}" for band in bands],
    )
    chart.update_xaxes(title="Its confidence", tickformat=".0%", range=[start, 1.03])
    return chart.update_yaxes(title="Same answer as people", tickformat=".0%", range=[-0.04, 1.04])
