"""Choosing A and B. `by`, `a` and `b` go into the URL together, so a link keeps its sides."""

from collections.abc import Sequence
from datetime import timedelta

import streamlit as st

from dashboard.components.text import plain
from dashboard.data import Data
from pipeline.model.comparison import PERIOD, Period, Sides, read_period, write_period
from pipeline.model.filters import Filters
from pipeline.model.metric import title_of
from pipeline.reports.comparison.design import kinds_of_sides
from pipeline.warehouse.queries.contrasts import side_values
from pipeline.warehouse.queries.traffic import counts_by

MOST_OPTIONS = 500
PERIOD_DAYS = 14


def choose_sides(data: Data, filters: Filters) -> Sides | None:
    row, kinds = st.container(horizontal=True), data.report(kinds_of_sides)
    asked = st.query_params.get("by") or _first_with_two(data, kinds)
    if asked not in kinds:
        st.warning(f"There is no tag {plain(asked)}.")
    start = kinds.index(asked) if asked in kinds else 0
    by = row.selectbox("Compare by", kinds, start, title_of, key=f"by {asked}", width=200)
    if by != kinds[start]:
        st.query_params.pop("a", None)
        st.query_params.pop("b", None)
        _go_to(by=by)
    if by == PERIOD:
        before = _periods(data)
        with row:
            a, b = (_period(label, shown) for label, shown in zip("AB", before, strict=True))
        st.caption("Periods bring their own dates. The other filters apply.")
    else:
        found = data.query(side_values, by, filters)
        # Of the two largest, the older is A, so that B − A reads as the effect of the change.
        values = [*found.head(2).sort("first_day", "value")["value"], *found["value"][2:]]
        if len(values) < 2:
            st.info(
                f"These conversations have no second {plain(by)} to compare with. Compare by "
                "something else, widen the filters, or add the field to your export."
            )
            return None
        before = _values(values)
        options = list(dict.fromkeys([*values[:MOST_OPTIONS], *before]))
        a, b = (
            row.selectbox(label, options, options.index(shown), key=f"{label} {by} {before}")
            for label, shown in zip("AB", before, strict=True)
        )
    if a is None or b is None:
        st.info("Pick the period's last day too.")
        return None
    if (a, b) != before:
        # Picking the other side's value swaps the two.
        a, b = before[::-1] if a == b else (a, b)
        _go_to(by=by, a=a, b=b)
    return Sides(by, a, b)


def _first_with_two(data: Data, kinds: Sequence[str]) -> str:
    """So that the page opens on a comparison, even where there is only one model."""
    varied = (k for k in kinds if k != PERIOD and data.query(side_values, k, Filters()).height > 1)
    return next(varied, PERIOD if data.query(counts_by, Filters(), "day").height > 1 else kinds[0])


def _go_to(**params: str) -> None:
    st.query_params.update(params)
    st.rerun()


def _values(values: Sequence[str]) -> tuple[str, str]:
    asked = {name: st.query_params[name] for name in "ab" if name in st.query_params}
    for missing in set(asked.values()).difference(values):
        st.warning(f"No conversation within these filters has {plain(missing)}. Widen them.")
    a, b = (asked[name] if asked.get(name) in values else None for name in "ab")
    a = a or next(value for value in values if value != b)
    return a, b if b and b != a else next(value for value in values if value != a)


def _periods(data: Data) -> tuple[str, str]:
    """Unless the URL names them: the newest two weeks, and the two before."""
    days = sorted(data.query(counts_by, Filters(), "day")["day"])
    length = timedelta(min(max(len(days) // 2, 1), PERIOD_DAYS))
    newest: Period = days[-1] - length + timedelta(1), days[-1]
    defaults = write_period(*(day - length for day in newest)), write_period(*newest)
    a, b = (read_period(st.query_params.get(n, own)) for n, own in zip("ab", defaults, strict=True))
    return write_period(*a), write_period(*b)


def _period(label: str, shown: str) -> str | None:
    days = st.date_input(label, read_period(shown), format="YYYY-MM-DD", key=f"{label} {shown}")
    return write_period(*days) if len(days) == 2 else None
