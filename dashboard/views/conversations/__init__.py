"""What was said?"""

from pathlib import Path

import streamlit as st

from dashboard.data import Data
from dashboard.views.conversations.address import Address
from dashboard.views.conversations.reading import show_one
from dashboard.views.conversations.results import show_list
from pipeline.model.filters import Filters


def render(data: Data, filters: Filters) -> None:
    st.html(Path(__file__).with_name("style.css"))
    address = Address.from_url()
    (show_one if address.id else show_list)(data, filters, address)
