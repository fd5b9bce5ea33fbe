"""How is quality moving?"""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from dashboard.charts import trends
from dashboard.charts.style import BAD, source_colour
from dashboard.components import guidance
from dashboard.components.chart import linked_chart
from dashboard.components.corrected import show_corrected
from dashboard.components.filters import dates_in_words
from dashboard.components.links import conversations_url
from dashboard.components.text import plain
from dashboard.components.trend import show_trend
from dashboard.data import Data
from dashboard.views.overview import headline
from dashboard.views.overview.bars import Bar, show_bars, show_mix, show_turns
from dashboard.views.overview.briefing import show_briefing, show_doubt
from pipeline.model.condition import Condition
from pipeline.model.filters import Filters
from pipeline.model.metric import FAIL, title_of
from pipeline.model.series import Series
from pipeline.reports.alerts.report import alerts
from pipeline.reports.briefing import headline_series
from pipeline.reports.summary import coverage, figures, series_with_data, shares
from pipeline.warehouse.queries.traffic import conversation_count, counts_by, totals


def render(data: Data, filters: Filters) -> None:
    traffic = data.query(totals, filters)
    series = data.report(series_with_data, filters)
    earlier = filters.previous_period()
    before = data.query(conversation_count, earlier) if earlier else 0
    main = data.report(figures, headline_series(series), filters)
    show_briefing(data, filters, main, traffic)
    doubt, attention = st.empty(), st.empty()
    _period(traffic, earlier if before else None)
    with st.grid(len(main) + 1, min_column_width=150, border=True) as grid:
        with grid.cell():
            headline.show_volume(traffic["conversations"], traffic["flagged"], before)
        for figure in main:
            with grid.cell():
                headline.show_figure(figure)
                show_corrected(data, figure.series, filters)

    wide, narrow = st.columns([5, 3])
    with wide:
        show_trend(
            data, filters, series, main[0].estimate.n, traffic["first_day"], traffic["last_day"]
        )
    with (
        narrow,
        st.card(
            "Conversations a day", caption=f"Days are in {plain(data.project.settings.timezone)}."
        ),
    ):
        daily = data.query(counts_by, filters, "day")
        days = daily["day"]
        linked_chart(
            trends.volume(daily), "volume", lambda _, i: conversations_url(days=(days[i], days[i]))
        )
    _scores(data, filters, series)
    _traffic(data, filters, traffic)
    # Last, since they read the whole history.
    with doubt:
        show_doubt(data, filters, main[0].series)
    with attention:
        headline.show_alerts(alerts(data.view, filters))


def _period(traffic: Mapping[str, Any], earlier: Filters | None) -> None:
    words = dates_in_words(traffic["first_day"], traffic["last_day"])
    if earlier and earlier.first_day and earlier.last_day:
        words += f", against {dates_in_words(earlier.first_day, earlier.last_day)}."
    else:
        words += ". There is no earlier period to compare with."
    if traffic["undated"]:
        words += f" {traffic['undated']:,} have no date, and count on the day of their import."
    st.caption(
        f"{words} Ranges are 95% intervals. Click a bar or a point to read its conversations."
    )


def _scores(data: Data, filters: Filters, series: list[Series]) -> None:
    cells = data.report(coverage, filters)
    scored = [name for name, counts in cells.items() if counts["scored"]]
    if not scored:
        with st.card("Quality scores"):
            guidance.no_scores(data.project)
        return
    shaped = [name for name in scored if data.project.metrics[name].kind != "verdict"]
    criteria = tuple(one for one in series if one.source == "judge" and one.is_rate)
    with st.grid(bool(shaped) + bool(criteria), min_column_width=340):
        if shaped:
            _distribution(data, filters, shaped, cells)
        if criteria:
            _criteria(data, filters, criteria)


def _criteria(data: Data, filters: Filters, criteria: Sequence[Series]) -> None:
    failing = {}
    for one in criteria:
        found = data.report(shares, one.metric, filters)
        share, url = (
            found.filter(value=FAIL)["share"][0],
            conversations_url(Condition.of(one, FAIL)),
        )
        failing[one] = Bar(one.title, share, f"{share:.1%} of {found['n'].sum():,}", url)
    worst_first = sorted(criteria, key=lambda one: -failing[one].size)
    meanings = "\n\n".join(f"**{plain(s.title)}:** {plain(s.definition)}" for s in worst_first)
    caption = "The share that fails, where it applies."
    with st.card("Which criteria fail", caption=caption, help=meanings):
        show_bars([failing[one] for one in worst_first], BAD)


def _distribution(
    data: Data, filters: Filters, names: list[str], cells: Mapping[str, Mapping[str, int]]
) -> None:
    titles = {title_of(name): name for name in names}
    name = titles.get(st.session_state.get("shape") or st.query_params.get("shape", ""), names[0])
    counts = ", ".join(f"{n:,} {title_of(s).lower()}" for s, n in cells[name].items() if n)
    card = st.card(
        f"{title_of(name)}: distribution",
        caption=f"{counts}.",
        help=plain(data.project.metrics[name].definition),
    )
    if len(names) > 1:
        card.header_extras.selectbox(
            "Metric",
            titles,
            key="shape",
            bind="query-params",
            label_visibility="collapsed",
            width=170,
        )
    found = data.report(shares, name, filters).select("value", "share").iter_rows()
    with card:
        each = [
            Bar(value, share, f"{share:.0%}", conversations_url(Condition("judge", name, (value,))))
            for value, share in found
        ]
        show_bars(each, source_colour("judge"))


def _traffic(data: Data, filters: Filters, traffic: Mapping[str, Any]) -> None:
    with st.grid(3, min_column_width=320):
        for name, title in (("intent", "What users came for"), ("agent", "Agent usage")):
            with st.card(title):
                show_mix(data.query(counts_by, filters, name))
        typical = [
            ("user_message_chars", "{:,.0f} characters a user message"),
            ("assistant_message_chars", "{:,.0f} a reply"),
            ("tool_calls_mean", "{:,.1f} tool calls"),
            ("duration_seconds_mean", "{:,.0f} s in all"),
        ]
        usual = ", ".join(form.format(traffic[key]) for key, form in typical if traffic[key])
        with st.card("Turns in a conversation"):
            show_turns(data.query(counts_by, filters, "turns"))
            if usual:
                st.caption(f"On average: {usual}.")
