"""Charts over time."""

from calendar import monthrange
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

import plotly.graph_objects as go
import polars as pl

from dashboard.charts.style import BAD, TRAFFIC, figure, in_full, label, source_colour, tint
from pipeline.model.series import Series

MARK_ROWS = 4
MOST_LABELS = 8
FEWEST_FOR_ROUND_TICKS = 6

_DAY_MS = 86_400_000


def trend_line(
    points: pl.DataFrame, series: Series, marks: Sequence[tuple[date, str]]
) -> go.Figure:
    """A mean with its interval as a band, and a dotted line at each of `marks`."""
    colour, number = source_colour(series.source), ".1%" if series.is_rate else ".2f"
    chart = figure(290)
    band = points.drop_nulls("low")
    chart.add_scatter(
        x=[*band["period"], *band["period"].reverse()],
        y=[*band["high"], *band["low"].reverse()],
        fill="toself",
        fillcolor=tint(colour, 0.15),
        mode="none",
        hoverinfo="skip",
    )
    chart.add_scatter(
        x=points["period"].to_list(),
        y=points["value"].to_list(),
        customdata=points["n"].to_list(),
        mode="lines+markers",
        line={"color": colour, "width": 2},
        marker_size=7,
        hovertemplate=f"%{{x|%b %d}}: %{{y:{number}}} (n = %{{customdata:,}})<extra></extra>",
    )
    if band.height == 1:  # one point makes no band
        period, low, high = band.select("period", "low", "high").row(0)
        line = {"color": tint(colour, 0.25), "width": 14}
        chart.add_shape(type="line", x0=period, x1=period, y0=low, y1=high, line=line)
    add_marks(chart, marks, points["period"].to_list())
    chart.update_yaxes(tickformat=".0%" if series.is_rate else None, zeroline=False)
    return with_day_axis(chart, [*points["period"], *(day for day, _ in marks)])


def volume(counts: pl.DataFrame) -> go.Figure:
    """From `day` and `n`."""
    chart = figure(290)
    chart.add_bar(
        x=counts["day"].to_list(),
        y=counts["n"].to_list(),
        width=0.8 * _DAY_MS,
        marker_color=TRAFFIC,
        hovertemplate="%{x|%a %b %d}: %{y:,}<extra></extra>",
    )
    if (counts["n"] < FEWEST_FOR_ROUND_TICKS).all():
        chart.update_yaxes(dtick=1)
    return with_day_axis(chart, counts["day"].to_list())


def shaded(chart: go.Figure, first: date, last: date) -> go.Figure:
    """With these days tinted."""
    start, end = (datetime.combine(day, time()) for day in (first, last))
    half = timedelta(hours=12)
    return chart.add_vrect(start - half, end + half, fillcolor=tint(BAD, 0.1), line_width=0)


def point_of(chart: go.Figure, trace: int, point: int) -> tuple[str, date]:
    """The name of the line, and the day."""
    return chart.data[trace].name, chart.data[trace].x[point]


def last_day_of(start: date, grain: str) -> date:
    if grain == "month":
        return start.replace(day=monthrange(start.year, start.month)[1])
    return start + timedelta(6 if grain == "week" else 0)


def add_marks(chart: go.Figure, marks: Sequence[tuple[date, str]], days: Sequence[date]) -> None:
    """Labels take turns on a few rows, and a long one shows in full under the pointer."""
    first, last = min(days), max(days)
    for number, (day, text) in enumerate(marks):
        chart.add_vline(day, line={"dash": "dot", "width": 1, "color": TRAFFIC})
        chart.add_annotation(
            x=day,
            y=1 - 0.07 * (number % MARK_ROWS),
            yref="paper",
            text=label(text) if len(marks) <= MOST_LABELS else "●",
            hovertext=in_full(text),
            showarrow=False,
            xanchor="right" if day - first > (last - first) * 0.7 else "left",
            yanchor="bottom",
        )


def with_day_axis(chart: go.Figure, days: Sequence[date]) -> go.Figure:
    # Left to itself, plotly shows a short period in hours, and a single day in milliseconds.
    first, last = min(days) - timedelta(1), max(days) + timedelta(1)
    is_short = (last - first).days <= 7
    chart.update_layout(margin_l=46, margin_b=24)  # or plotly draws it twice, to make the room
    return chart.update_xaxes(
        type="date",
        range=[first, last],
        tickformat="%b %Y" if (last - first).days > 365 else "%b %d",
        dtick=_DAY_MS if is_short else None,
    )
