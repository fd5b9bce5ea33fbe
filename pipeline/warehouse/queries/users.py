"""One user's conversations are one cluster of evidence. Many users are summed in random groups."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Select, func, literal_column, select

from pipeline.model.filters import Filters
from pipeline.warehouse.queries.observations import ratio_sums
from pipeline.warehouse.queries.traffic import conversation_count
from pipeline.warehouse.reader import Warehouse

# The engine takes five times as long over a million users as over their groups.
GROUPED_FROM, GROUPS = 100_000, 1024


@dataclass(frozen=True)
class Users:
    are_grouped: bool

    @classmethod
    def within(cls, warehouse: Warehouse, filters: Filters) -> "Users":
        return cls(conversation_count(warehouse, filters) >= GROUPED_FROM)

    def key(self, user_key: ColumnElement[Any]) -> ColumnElement[Any]:
        return user_key % literal_column(str(GROUPS)) if self.are_grouped else user_key

    def sums(
        self, warehouse: Warehouse, totals: Select[Any], user_key: ColumnElement[Any]
    ) -> pl.DataFrame:
        """`n` and the ratio sums. `totals` selects its keys, then aggregates `n`, `u` and `v`."""
        keys = list(totals.selected_columns)[:-3]
        each = totals.group_by(*keys, self.key(user_key)).subquery().c
        groups = list(each)[:-3]
        query = select(*groups, func.sum(each.n).label("n"), *ratio_sums(each.u, each.v))
        return self.ungrouped(warehouse.fetch(query.group_by(*groups).order_by(*groups)))

    def ungrouped(self, sums: pl.DataFrame) -> pl.DataFrame:
        """The ratio sums that single users would give, without bias.

        Two users share a group once in `GROUPS` times, and so add that share of their product.
        """
        if not self.are_grouped:
            return sums
        return sums.with_columns(
            ((GROUPS * pl.col(a + b) - pl.col(a) * pl.col(b)) / (GROUPS - 1)).alias(a + b)
            for a, b in ("uu", "uv", "vv")
        )
