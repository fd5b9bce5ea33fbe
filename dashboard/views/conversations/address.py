"""What the page shows, which is all in its URL."""

from dataclasses import dataclass, replace
from typing import Any, Self

import streamlit as st

from dashboard.components.filters import PAGE_PARAMETER
from dashboard.components.links import page_url
from dashboard.components.text import plain
from pipeline.model.condition import Condition
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.warehouse.queries.conditions import meets
from pipeline.warehouse.queries.listing import ORDERS, SCORE_ORDERS

PAGE_SIZE = 20


@dataclass(frozen=True)
class Address:
    search: str = ""
    conditions: tuple[Condition, ...] = ()
    order: str = ORDERS[0]
    page: int = 1
    id: str = ""  # of the one that is open
    metric: str = ""  # whose cited message it opens at

    @classmethod
    def from_url(cls) -> Self:
        """A link that was cut short or mistyped still opens, and says what was left out."""
        given, conditions = st.query_params, []
        for text in given.get_all("where"):
            try:
                meets(condition := Condition.parse(text.replace("\0", "")), Filters())
                conditions.append(condition)
            except ChatgaugeError as error:
                st.warning(plain(f"A filter in this link is left out. {error}"))
        order, page = given.get("sort", ""), given.get(PAGE_PARAMETER, "")[:9]
        return cls(
            given.get("q", ""),
            tuple(dict.fromkeys(conditions)),
            order if order in (*ORDERS, *SCORE_ORDERS) else ORDERS[0],
            max(int(page), 1) if page.isdecimal() else 1,
            given.get("id", "").replace("\0", ""),
            given.get("at", ""),
        )

    @property
    def start(self) -> int:
        return (self.page - 1) * PAGE_SIZE

    def but(self, **changes: Any) -> Self:
        """Another list, from its first page."""
        return replace(replace(self, page=1, id="", metric=""), **changes)

    def url(self, **shared: object) -> str:
        return page_url("conversations", self._parameters() | shared)

    def show(self) -> None:
        """Put it in the URL, for the next run to read."""
        st.query_params.from_dict(self._parameters())

    def _parameters(self) -> dict[str, Any]:
        parameters = {
            "q": self.search,
            "where": list(map(str, self.conditions)),
            "sort": self.order != ORDERS[0] and self.order,
            PAGE_PARAMETER: self.page > 1 and self.page,
            "id": self.id,
            "at": self.metric,
        }
        return {name: value for name, value in parameters.items() if value}
