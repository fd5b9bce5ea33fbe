"""One colour means one thing on every page. Blue and orange suit colour-blind readers."""

from html import escape
from textwrap import wrap

import plotly.graph_objects as go

JUDGE = "#2f6fd0"
CALIBRATED = "#56b4e9"  # the judge, set right by people
LOCAL = "#cc79a7"
PEOPLE = "#e69f00"
TRAFFIC = "#7d8ba3"
SIDE_A, SIDE_B = "#a9b2c2", "#7d5fc4"  # of a comparison
GOOD = "#14967d"
BAD = "#d54632"

LABEL_CHARS = 30


def source_colour(source: str) -> str:
    return {"judge": JUDGE, "human": PEOPLE, "survey": PEOPLE, "local": LOCAL}.get(source, TRAFFIC)


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def label(text: str) -> str:
    """Plotly reads some HTML in its labels, links included."""
    short = text if len(text) <= LABEL_CHARS else f"{text[: LABEL_CHARS - 1]}…"
    return escape(short, quote=False).replace("$", "&#36;")


def in_full(text: str) -> str:
    """For under the pointer, where a label was cut short."""
    return "<br>".join(map(label, wrap(text, LABEL_CHARS)))


def figure(height: int = 260, *, legend: bool = False) -> go.Figure:
    return go.Figure(
        layout={
            "template": "none",  # the page's theme styles it, and templates are slow to build
            "height": height,
            "margin": {"l": 4, "r": 12, "t": 30 if legend else 18, "b": 4},
            "showlegend": legend,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "xaxis": {"fixedrange": True, "automargin": True},
            "yaxis": {"fixedrange": True, "automargin": True},
            "barcornerradius": 3,
        }
    )
