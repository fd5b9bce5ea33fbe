"""Brings the pieces of each conversation together, wherever they stood in the input."""

import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, groupby
from operator import itemgetter

from pipeline.ingest.items import Piece

# Such a link is made of content. Two conversations can share it, so it names neither.
HISTORY_LINK = "history:"

PIECES_IN_MEMORY = 2_000
SPILL_AFTER_KIB = 128_000


@dataclass(frozen=True)
class Lead:
    """Where an earlier run put the pieces that had a link."""

    conversation_id: str
    is_named: bool


@dataclass(frozen=True)
class Group:
    id: str  # empty if nothing names it
    is_named: bool
    links: list[str]
    absorbs: list[str]
    pieces: list[Piece]


class Grouping:
    """Beyond its cache, SQLite spills to a private file that has no name and ends with the run."""

    def __init__(self) -> None:
        self._spool = sqlite3.connect("")
        self._spool.executescript(
            f"PRAGMA journal_mode=OFF; PRAGMA cache_size=-{SPILL_AFTER_KIB};"
            "CREATE TABLE chunk (key TEXT, pieces BLOB)"
        )
        self._held: defaultdict[str, list[tuple[int, Piece]]] = defaultdict(list)
        self._numbers = count(1)
        self._parents: dict[str, str] = {}  # links that belong together, as disjoint sets
        self._names: dict[str, str] = {}  # a link → the conversation that a piece with it named
        self._leads: Mapping[str, Lead] = {}
        self.size = 0

    def add(self, piece: Piece) -> None:
        self.size = next(self._numbers)
        for link in piece.links:
            self._parents[self._root(link)] = self._root(piece.links[0])
        if piece.part.id and piece.links:
            self._names.setdefault(piece.links[0], piece.part.id)
        key = (
            f"i{piece.part.id}"
            if piece.part.id
            else f"l{piece.links[0]}"
            if piece.links
            else f"n{self.size}"
        )
        self._held[key].append((self.size, piece))
        if self.size % PIECES_IN_MEMORY == 0:
            self._spill()

    def groups(
        self, find_leads: Callable[[Collection[str]], Mapping[str, Lead]]
    ) -> Iterator[Group]:
        self._spill()
        self._leads = find_leads([link for link in self._parents if _can_name(link)])
        homes = self._homes()

        def home_of(key: str) -> str:
            return homes.get(root := self._root(key[1:]), f"l{root}") if key[0] == "l" else key

        self._spool.create_function("home_of", 1, home_of, deterministic=True)
        self._spool.executescript(
            "CREATE TABLE place AS SELECT home_of(key) AS home, rowid AS chunk FROM chunk;"
            "CREATE INDEX place_order ON place (home, chunk)"
        )
        chunks = self._spool.execute(
            "SELECT home, pieces FROM place CROSS JOIN chunk ON chunk.rowid = place.chunk "
            "ORDER BY home, place.chunk"
        )
        for home, rows in groupby(chunks, itemgetter(0)):
            numbered = [pair for _, pieces in rows for pair in pickle.loads(pieces)]
            pieces = [piece for _, piece in sorted(numbered, key=itemgetter(0))]
            yield self._group(home[1:] if home[0] == "i" else "", pieces)

    def close(self) -> None:
        self._spool.close()

    def _spill(self) -> None:
        rows = ((key, pickle.dumps(pieces)) for key, pieces in self._held.items())
        self._spool.executemany("INSERT INTO chunk VALUES (?, ?)", rows)
        self._held.clear()

    def _root(self, link: str) -> str:
        parents = self._parents
        while (parent := parents.setdefault(link, link)) != link:
            parents[link] = parents[parent]
            link = parents[link]
        return link

    def _homes(self) -> dict[str, str]:
        """Each set of links goes where this run names it, else where an earlier run put it."""
        named = [(link, id_) for link, id_ in self._names.items() if _can_name(link)]
        leads = sorted(self._leads.items(), key=lambda item: not item[1].is_named)
        homes: dict[str, str] = {}
        for link, id_ in [*named, *((link, lead.conversation_id) for link, lead in leads)]:
            homes.setdefault(self._root(link), f"i{id_}")
        return homes

    def _group(self, id_: str, pieces: list[Piece]) -> Group:
        in_order = (
            sorted(pieces, key=lambda piece: (piece.at is None, piece.at)) if self._parents else []
        )
        links = list(dict.fromkeys(link for p in in_order for link in p.links if _can_name(link)))
        leads = [self._leads[link] for link in links if link in self._leads]
        is_named = any(piece.part.id for piece in pieces) or any(lead.is_named for lead in leads)
        id_ = id_ or (links[0] if links else "")
        absorbs = {lead.conversation_id for lead in leads if not lead.is_named} - {id_}
        return Group(id_, is_named, links, sorted(absorbs), pieces)


def _can_name(link: str) -> bool:
    return not link.startswith(HISTORY_LINK)
