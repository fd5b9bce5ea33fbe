"""The judge and people over time."""

from collections.abc import Mapping, Sequence
from datetime import date

import plotly.graph_objects as go

from dashboard.charts.style import JUDGE, PEOPLE, TRAFFIC, figure, tint
from dashboard.charts.trends import with_day_axis
from pipeline.analysis.agreement import Agreement
from pipeline.analysis.estimates import Estimate
from pipeline.reports.nps.report import Period

Point = tuple[date, float, float | None, float | None, int]  # with its interval and its n


def kappa_over_time(
    stretches: Sequence[tuple[date, Agreement]], ceiling: float | None
) -> go.Figure:
    points = [
        (day, found.weighted_kappa, found.kappa_low, found.kappa_high, found.n)
        for day, found in stretches
        if found.weighted_kappa is not None
    ]
    chart = _lines({"Judge against people": (points, JUDGE)}, ".2f", [day for day, _ in stretches])
    if ceiling is not None:
        chart.add_scatter(
            x=chart.layout.xaxis.range,
            y=[ceiling] * 2,
            name="People against people",
            mode="lines",
            line={"color": PEOPLE, "width": 2, "dash": "dot"},
            hoverinfo="skip",
        )
    lowest = min((low or 0 for _, _, low, _, _ in points), default=0)
    return chart.update_yaxes(title="Agreement (kappa)", range=[min(lowest, 0), 1.03])


def nps_over_time(periods: Sequence[Period]) -> go.Figure:
    lines = {
        name.title(): ([_point(p, p.scores[name]) for p in periods if name in p.scores], colour)
        for name, colour in (("predicted", JUDGE), ("survey", PEOPLE))
    }
    return _lines(lines, "+.0f", [period.start for period in periods])


def response_rate_over_time(periods: Sequence[Period]) -> go.Figure:
    points = [_point(period, period.response_rate) for period in periods]
    chart = _lines({"Answered": (points, TRAFFIC)}, ".1%", [period.start for period in periods])
    return chart.update_layout(showlegend=False).update_yaxes(tickformat="~%", rangemode="tozero")


def _point(period: Period, e: Estimate) -> Point:
    low, high = (None, None) if e.too_few else (e.low, e.high)
    return period.start, e.value, low, high, e.n


def _lines(
    lines: Mapping[str, tuple[Sequence[Point], str]], number: str, days: Sequence[date]
) -> go.Figure:
    chart = figure(280, legend=True)
    for name, (points, colour) in lines.items():
        if not points:
            continue
        band = [point for point in points if point[2] is not None]
        chart.add_scatter(
            x=[day for day, *_ in (*band, *band[::-1])],
            y=[point[3] for point in band] + [point[2] for point in band[::-1]],
            fill="toself",
            fillcolor=tint(colour, 0.15),
            mode="none",
            hoverinfo="skip",
            showlegend=False,
        )
        x, y, _, _, n = zip(*points, strict=True)
        chart.add_scatter(
            x=x,
            y=y,
            customdata=n,
            name=name,
            mode="lines+markers",
            line={"color": colour, "width": 2},
            hovertemplate=f"From %{{x|%b %d}}: %{{y:{number}}} (n = %{{customdata:,}})"
            "<extra></extra>",
        )
    return with_day_axis(chart, days)
