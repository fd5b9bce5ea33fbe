"""Volume against quality."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.style import TRAFFIC, figure, label, source_colour, tint
from pipeline.model.series import Series
from pipeline.reports import wording
from pipeline.reports.intents import IntentFigures

MOST_NAMED = 16


def volume_against_quality(intents: Sequence[IntentFigures], measure: Series) -> go.Figure:
    """A point for each intent, in the order given. Each must have a quality with an interval."""
    points = [(one, one.quality) for one in intents if one.quality]
    colour = source_colour(measure.source)
    chart = figure(400)
    chart.add_scatter(
        x=[one.conversations for one, _ in points],
        y=[quality.value for _, quality in points],
        error_y={
            "array": [(q.high or 0) - q.value for _, q in points],
            "arrayminus": [q.value - (q.low or 0) for _, q in points],
            "color": tint(colour, 0.35),
            "width": 0,
        },
        mode="markers+text",
        text=[label(one.intent) * (i < MOST_NAMED) for i, (one, _) in enumerate(points)],
        textposition=_label_sides([(one.conversations, q.value) for one, q in points]),
        cliponaxis=False,
        marker={"color": colour, "size": 11},
        hoverinfo="text",
        hovertext=[
            f"{label(one.intent)}: {one.conversations:,} conversations, "
            f"{measure.format(q.value)} ({wording.interval(measure, q)})"
            for one, q in points
        ],
    )
    total = sum(one.conversations for one, _ in points)
    overall = sum(one.conversations * quality.value for one, quality in points) / total
    chart.add_hline(overall, line={"color": TRAFFIC, "width": 1, "dash": "dot"})
    largest = max(one.conversations for one, _ in points)
    chart.update_xaxes(title="Conversations", range=[0, 1.4 * largest])
    # Set by the points: one small intent's wide interval must not flatten all the others.
    low, high = (end(quality.value for _, quality in points) for end in (min, max))
    ceiling = measure.bounds[1] if measure.bounds else high + 1
    margin = 0.2 * (high - low) or 0.1
    chart.update_yaxes(range=[low - margin, min(high + margin, ceiling + margin / 4)])
    return chart.update_yaxes(
        title=label(measure.title), tickformat=".0%" if measure.is_rate else "~g", zeroline=False
    )


def _label_sides(points: Sequence[tuple[float, float]]) -> list[str]:
    """A label goes to the right of its point, unless another point lies close on that side."""
    xs, ys = zip(*points, strict=True)
    width, height = 0.16 * max(xs), 0.05 * (max(ys) - min(ys))

    def is_crowded(x: float, y: float) -> bool:
        return any(
            (x, y) < (x2, y2) and x2 - x < width and abs(y2 - y) <= height for x2, y2 in points
        )

    return ["middle left" if is_crowded(x, y) else "middle right" for x, y in points]
