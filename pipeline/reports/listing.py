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
    first_ids,
    selected_flags,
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
        self._matches: pl.Series | None = None  # hashed, if they are too many to send
        self._first_ids, self._reach = pl.DataFrame(schema={"id": str, "day": pl.Date}), 0
        if query.text.strip():
            search.catch_up(view.project.store, progress)
            matches = search.find(view.project.store, query)
            if len(matches) > FEW_IDS:
                self._matches = matches.hash()
                selected = selected_flags(view.warehouse, self._selection)
                found = self._matching(selected)
                self._selected = selected.height
                self.count, self.flagged = found.height, int(found["flagged"].sum())
                return
            self._selection = replace(self._selection, among=tuple(matches))
        self.count, self.flagged = count_selected(view.warehouse, self._selection)

    def rows(self, start: int, size: int, metrics: Sequence[str] = ()) -> pl.DataFrame:
        warehouse, selection = self._view.warehouse, self._selection
        if self._matches is None:
            return selected_rows(warehouse, selection, start, size, metrics)
        ids = self._ids_until(start + size).slice(start, size)
        if len(ids) <= FEW_IDS:
            few = replace(selection, among=tuple(ids["id"]), days=frozenset(ids["day"]))
            return selected_rows(warehouse, few, 0, size, metrics)
        rows = selected_rows(warehouse, selection, 0, self._reach, metrics)
        return self._matching(rows).slice(start, size)

    def passages(self, ids: Sequence[str]) -> dict[str, str]:
        """For each, the first place where the search found something."""
        if not self._query.terms:
            return {}
        passages = {}
        for id_, messages in search.read_transcripts(self._view.project.store, ids).items():
            for text in map(searched_text, messages):
                if spans := self._query.spans(text):
                    start = max(spans[0][0] - LEAD_CHARS, 0)
                    if start:  # at a word, if the text has spaces
                        start = max(start, text.find(" ", start, spans[0][0]) + 1)
                    passages[id_] = "…" * bool(start) + text[start : start + PASSAGE_CHARS]
                    break
        return passages

    def _ids_until(self, end: int) -> pl.DataFrame:
        """Sorting everything is slow, so it looks only as far down the order as it must."""
        while len(self._first_ids) < min(end, self.count) and self._reach < self._selected:
            self._reach = max(8 * self._reach, 4 * end * self._selected // self.count)
            ids = first_ids(self._view.warehouse, self._selection, self._reach)
            self._first_ids = self._matching(ids)
        return self._first_ids

    def _matching(self, rows: pl.DataFrame) -> pl.DataFrame:
        assert self._matches is not None
        return rows.filter(rows["id"].hash().is_in(self._matches.implode()))


def is_an_id(view: View, text: str) -> bool:
    """Of a conversation that may be read, whatever the filters are."""
    is_stored = "\0" not in text and text in search.read_transcripts(view.project.store, [text])
    return is_stored and text not in held_conversations(view.project)
