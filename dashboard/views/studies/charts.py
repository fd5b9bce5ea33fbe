import plotly.graph_objects as go

from dashboard.charts.style import SIDE_A, SIDE_B, TRAFFIC, figure, label, tint
from pipeline.reports.studies.result import Result


def preference_bar(result: Result) -> go.Figure:
    """Prompts won and tied, in the colours of a comparison's sides."""
    found, chart = result.preference, figure(70)
    parts = (
        (result.sides[0], found.first, SIDE_A),
        ("Tie", found.ties, tint(TRAFFIC, 0.15)),
        (result.sides[1], found.second, SIDE_B),
    )
    for name, prompts, colour in parts:
        text = f"{label(name)}: {prompts}"
        chart.add_bar(
            x=[prompts],
            y=[0],
            orientation="h",
            marker_color=colour,
            text=[text],
            textfont={"color": {SIDE_A: "black", SIDE_B: "white"}.get(colour, TRAFFIC), "size": 14},
            textposition="inside",
            insidetextanchor="middle",
            hovertext=[text],
            hoverinfo="text",
        )
    chart.update_xaxes(visible=False, range=[0, found.n]).update_yaxes(visible=False)
    return chart.update_layout(barmode="stack", margin={"t": 0, "b": 0, "l": 0, "r": 0})
