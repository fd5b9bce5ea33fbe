from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st


def show_chart(figure: go.Figure, key: str) -> None:
    """The key tells apart two charts that happen to look the same."""
    st.plotly_chart(figure, key=f"{key} chart", config={"displayModeBar": False})


def clicked_point(figure: go.Figure, key: str) -> int | None:
    """Show the chart, and return the position of the point that was just clicked."""
    event = st.plotly_chart(
        figure,
        key=f"{key} chart",
        config={"displayModeBar": False},
        on_select="rerun",
        selection_mode="points",
    )
    return next(iter(event.selection.point_indices), None)


def on_click(figure: go.Figure, key: str, act: Callable[[int], None]) -> None:
    """Show the chart. `act` gets a clicked point's position before the page is drawn again."""

    def clicked() -> None:
        for point in st.session_state[f"{key} chart"].selection.point_indices[:1]:
            act(point)

    st.plotly_chart(
        figure,
        key=f"{key} chart",
        config={"displayModeBar": False},
        on_select=clicked,
        selection_mode="points",
    )
