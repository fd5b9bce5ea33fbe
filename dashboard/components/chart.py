import plotly.graph_objects as go
import streamlit as st


def show_chart(figure: go.Figure, key: str) -> None:
    """The key tells apart two charts that happen to look the same."""
    st.plotly_chart(figure, key=f"{key} chart", config={"displayModeBar": False})
