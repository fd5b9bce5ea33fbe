from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from dashboard.components.links import go_to


def show_chart(figure: go.Figure, key: str) -> None:
    """The key tells apart two charts that happen to look the same."""
    st.plotly_chart(figure, key=f"{key} chart", config={"displayModeBar": False})


def linked_chart(figure: go.Figure, key: str, url_of: Callable[[int, int], str | None]) -> None:
    """A click leads to the address of that trace and point, if it has one."""

    def follow(trace: int, point: int) -> None:
        if url := url_of(trace, point):
            go_to(url)

    _clickable(figure, key, follow)


def on_click(figure: go.Figure, key: str, act: Callable[[int], None]) -> None:
    """Show the chart. `act` gets a clicked point's position before the page is drawn again."""
    _clickable(figure, key, lambda _, point: act(point))


def _clickable(figure: go.Figure, key: str, act: Callable[[int, int], None]) -> None:
    def clicked() -> None:
        for point in st.session_state[f"{key} chart"].selection.points[:1]:
            act(point["curve_number"], point["point_index"])

    st.plotly_chart(
        figure,
        key=f"{key} chart",
        config={"displayModeBar": False},
        on_select=clicked,
        selection_mode="points",
    )
