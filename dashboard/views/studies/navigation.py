from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.components.text import plain
from pipeline.model.errors import ChatgaugeError


def go_to(**place: str) -> None:
    """Nothing else stays in the address: a link from Compare has the models' names in it."""
    st.query_params.from_dict(place)


@contextmanager
def errors_in_place() -> Iterator[None]:
    """Show the error beside the button that caused it, and keep the rest of the form."""
    try:
        yield
    except ChatgaugeError as error:
        st.error("  \n".join(map(plain, str(error).splitlines())))
