"""A list of conversations: the store finds the words, and the warehouse everything else."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from pipeline.model.progress import Progress, no_progress
from pipeline.model.search import Query, searched_text
from pipeline.reports.studies.held import held_conversations
from pipeline.reports.view import View
from pipeline.store import search
from pipeline.warehouse.queries.listing import (
    Selection,
    count_selected,
    selected_ids,
    selected_rows,
)

FEW_IDS = 500  # more would take longer to send to the warehouse than its own ids take to fetch
LEAD_CHARS, PASSAGE_CHARS = 50, 220


class Listing:
    """What an open blind study holds is neither listed nor counted."""

    def __init__(
        self, view: View, selection: Selection, query: Query, progress: Progress = no_progress
    ) -> None:
        self._view, self._query = view, query
        self._selection = replace(selection, without=held_conversations(view.project))
        self._ids: pl.Series | None = None
        if query.text.strip():
            search.catch_up(view.project.store, progress)
            matches = search.find(view.project.store, query)
            if len(matches) > FEW_IDS:
                ids = selected_ids(view.warehouse, self._selection)
                ids = ids.filter(pl.col("id").is_in(matches.implode()))
                self._ids, self.count, self.flagged = (
                    ids["id"],
                    ids.height,
                    int(ids["flagged"].sum()),
                )
                return
            self._selection = replace(self._selection, among=tuple(matches))
        self.count, self.flagged = count_selected(view.warehouse, self._selection)

    def rows(self, start: int, size: int, metrics: Sequence[str] = ()) -> pl.DataFrame:
        warehouse = self._view.warehouse
        if self._ids is None:
            return selected_rows(warehouse, self._selection, start, size, metrics)
        ids = self._ids.slice(start, size)
        if len(ids) <= FEW_IDS:
            few = replace(self._selection, among=tuple(ids))
            return selected_rows(warehouse, few, 0, size, metrics)
        everything = selected_rows(warehouse, self._selection, 0, 2**31 - 1, metrics)
        return everything.filter(pl.col("id").is_in(ids.implode()))

    def passages(self, ids: Sequence[str]) -> dict[str, str]:
        """For each, the first place where the search found something."""
        if not self._query.terms:
            return {}
        passages = {}
        for id_, messages in search.read_transcripts(self._view.project.store, ids).items():
            for text in map(searched_text, messages):
                if spans := self._query.spans(text):
                    start = max(spans[0][0] - LEAD_CHARS, 0)
                    passages[id_] = "…" * bool(start) + text[start : start + PASSAGE_CHARS]
                    break
        return passages


def is_an_id(view: View, text: str) -> bool:
    """Of a conversation that may be read, whatever the filters are."""
    is_stored = "\0" not in text and text in search.read_transcripts(view.project.store, [text])
    return is_stored and text not in held_conversations(view.project)
