import plotly.graph_objects as go

from dashboard.charts.style import PEOPLE, TRAFFIC, figure, label
from pipeline.reports.studies.result import Result


def preference_bar(result: Result) -> go.Figure:
    """Prompts won and tied. All are people's choices, so the sides share their colour."""
    found, chart = result.preference, figure(70)
    parts = (
        (result.sides[0], found.first, PEOPLE),
        ("Tie", found.ties, TRAFFIC),
        (result.sides[1], found.second, PEOPLE),
    )
    for name, prompts, colour in parts:
        text = f"{label(name)}: {prompts}"
        chart.add_bar(
            x=[prompts],
            y=[0],
            orientation="h",
            marker_color=colour,
            text=[text],
            textfont={"color": "black", "size": 14},
            marker_line={"color": "white", "width": 1},
            textposition="inside",
            insidetextanchor="middle",
            hovertext=[text],
            hoverinfo="text",
        )
    chart.update_xaxes(visible=False, range=[0, found.n]).update_yaxes(visible=False)
    return chart.update_layout(barmode="stack", margin={"t": 0, "b": 0, "l": 0, "r": 0})
