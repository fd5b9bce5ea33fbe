"""The confusion matrix."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.style import JUDGE, figure, label, tint


def confusion_matrix(values: Sequence[str], counts: Sequence[Sequence[float]]) -> go.Figure:
    """People's values go up and the judge's across. Outlined cells are where they agree."""
    names = [label(value) for value in values]
    chart = figure(300)
    chart.add_heatmap(
        x=names,
        y=names,
        z=counts,
        zmin=0,
        colorscale=[[0, tint(JUDGE, 0.04)], [1, tint(JUDGE, 0.6)]],
        showscale=False,
        xgap=3,
        ygap=3,
        hovertemplate="People %{y}, judge %{x}: %{z:,}<extra></extra>",
    )
    # Not the heatmap's own labels: their colour ignores the theme behind a see-through cell.
    cells = [
        (names[j], names[i], f"{n:,.0f}")
        for i, row in enumerate(counts)
        for j, n in enumerate(row)
        if n
    ]
    x, y, text = zip(*cells, strict=True)
    chart.add_scatter(x=x, y=y, text=text, mode="text", textfont_size=14, hoverinfo="skip")
    edge = 0.48
    outlines = [
        {
            "type": "rect",
            "x0": i - edge,
            "x1": i + edge,
            "y0": i - edge,
            "y1": i + edge,
            "line": {"color": JUDGE, "width": 1},
        }
        for i in range(len(names))
    ]
    axis = {"type": "category", "showgrid": False, "range": [-0.5, len(names) - 0.5]}
    chart.update_xaxes(axis, title="The judge said").update_yaxes(axis, title="People said")
    return chart.update_layout(shapes=outlines)
