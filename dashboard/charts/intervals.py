"""Differences with their intervals."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.style import BAD, GOOD, JUDGE, TRAFFIC, figure, label
from pipeline.reports import wording
from pipeline.reports.compare import Difference

_COLOURS = {"better": GOOD, "worse": BAD, "higher": JUDGE, "lower": JUDGE, "unclear": TRAFFIC}


def segment_differences(differences: Sequence[Difference]) -> go.Figure:
    """One series, a row for each segment. Each verdict is written out, so colour is only an aid."""
    series, rows = differences[0].series, list(range(len(differences)))
    chart = figure(30 * len(differences) + 70)
    for row, difference in enumerate(differences):
        e, verdict = difference.estimate, wording.judgement(series, difference.verdict)
        colour = _COLOURS[verdict]
        chart.add_scatter(
            x=[e.low, e.high],
            y=[row, row],
            mode="lines",
            line={"color": colour, "width": 2},
            hoverinfo="skip",
        )
        chart.add_scatter(
            x=[e.value],
            y=[row],
            mode="markers+text",
            text=[verdict * (verdict != "unclear")],
            textposition="top center",
            cliponaxis=False,
            marker={"color": colour, "size": 9},
            hoverinfo="text",
            hovertext=f"{series.format_change(e.value)} ({wording.change_interval(series, e)}); "
            f"n = {difference.n_a:,} and {difference.n_b:,}",
        )
    chart.add_vline(0, line={"color": TRAFFIC, "width": 1})
    chart.update_xaxes(title="B − A", tickformat=".0%" if series.is_rate else "~g", showgrid=True)
    names = [label(str(difference.segment)) for difference in differences]
    return chart.update_yaxes(
        tickvals=rows, ticktext=names, range=[len(rows) - 0.5, -0.7], showgrid=False, zeroline=False
    )
