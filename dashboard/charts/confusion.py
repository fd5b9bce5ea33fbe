"""The confusion matrix."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.style import JUDGE, PEOPLE, figure, label, tint

Cell = tuple[int, int]  # the positions of people's value and the judge's


def filled_cells(counts: Sequence[Sequence[float]]) -> list[Cell]:
    """In the order of the chart's points."""
    return [(i, j) for i, row in enumerate(counts) for j, n in enumerate(row) if n]


def confusion_matrix(
    values: Sequence[str], counts: Sequence[Sequence[float]], chosen: Cell | None = None
) -> go.Figure:
    """People's values go up and the judge's across. Outlined cells are where they agree."""
    names = [label(value) for value in values]
    chart = figure(300)
    chart.add_heatmap(
        z=counts,
        zmin=0,
        colorscale=[[0, tint(JUDGE, 0.04)], [1, tint(JUDGE, 0.6)]],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    # Points over the cells: a heatmap cannot be clicked, and its labels ignore the theme.
    cells = filled_cells(counts)
    chart.add_scatter(
        x=[judge for _, judge in cells],
        y=[human for human, _ in cells],
        text=[f"{counts[human][judge]:,.0f}" for human, judge in cells],
        hovertext=[f"People {names[human]}, judge {names[judge]}" for human, judge in cells],
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
        mode="markers+text",
        marker={"size": 220 / len(names), "symbol": "square", "opacity": 0},
        textfont_size=14 if len(names) < 8 else 11,
    )
    outlines = [_outline((i, i), JUDGE, 1) for i in range(len(names))]
    if chosen:
        outlines.append(_outline(chosen, PEOPLE, 3))
    axis = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "showgrid": False,
        "zeroline": False,
        "range": [-0.5, len(names) - 0.5],
    }
    chart.update_xaxes(axis, title="The judge said").update_yaxes(axis, title="People said")
    return chart.update_layout(shapes=outlines, hovermode="closest", hoverdistance=60)


def _outline(cell: Cell, colour: str, width: int) -> dict[str, object]:
    (y, x), edge = cell, 0.48
    corners = {"x0": x - edge, "x1": x + edge, "y0": y - edge, "y1": y + edge}
    return {"type": "rect", **corners, "line": {"color": colour, "width": width}}
