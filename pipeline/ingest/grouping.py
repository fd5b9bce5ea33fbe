"""Brings the pieces of each conversation together, wherever they stood in the input."""

import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count, groupby, islice
from operator import itemgetter

from pipeline.ingest.histories import (
    ENDS,
    STARTS,
    is_history,
    is_telling,
    kept_links,
    separate,
)
from pipeline.ingest.items import Piece, in_order
from pipeline.model.errors import ChatgaugeError

PIECES_IN_MEMORY = 2_000
SPILL_AFTER_KIB = 128_000
LINKS_PER_LOOKUP = 50_000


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
        self._leads: dict[str, Lead] = {}
        self.size = 0

    def add(self, piece: Piece) -> None:
        self.size = next(self._numbers)
        for link in piece.links:
            self._join(link, piece.links[0])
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
        self._follow_leads(find_leads)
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
            if not any(is_history(link) for piece in pieces for link in piece.links):
                yield self._group(home[1:] if home[0] == "i" else "", pieces)
                continue
            for thread in separate(in_order(pieces), self._stored_id):
                yield self._group(next((p.part.id for p in thread if p.part.id), ""), thread)

    def close(self) -> None:
        self._spool.close()

    def _spill(self) -> None:
        rows = ((key, pickle.dumps(pieces)) for key, pieces in self._held.items())
        self._spool.executemany("INSERT INTO chunk VALUES (?, ?)", rows)
        self._held.clear()

    def _join(self, link: str, other: str) -> None:
        self._parents[self._root(link)] = self._root(other)

    def _root(self, link: str) -> str:
        parents = self._parents
        while (parent := parents.setdefault(link, link)) != link:
            parents[link] = parents[parent]
            link = parents[link]
        return link

    def _follow_leads(self, find_leads: Callable[[Collection[str]], Mapping[str, Lead]]) -> None:
        """Links that an earlier run saw in one conversation belong together."""
        wanted = (kept for link in self._parents for kept in _as_kept(link))
        # Asked at least once, since the asking also brings the store up to date.
        self._leads.update(find_leads(list(islice(wanted, LINKS_PER_LOOKUP))))
        while some := list(islice(wanted, LINKS_PER_LOOKUP)):
            self._leads.update(find_leads(some))
        one_link_to: dict[str, str] = {}
        for kept, lead in self._leads.items():
            link = kept.removeprefix(ENDS).removeprefix(STARTS)
            self._join(link, one_link_to.setdefault(lead.conversation_id, link))

    def _stored_id(self, kept: str) -> str | None:
        return lead.conversation_id if (lead := self._leads.get(kept)) else None

    def _homes(self) -> dict[str, str]:
        """Each set of links goes where this run names it, else where an earlier run did."""
        earlier = [(k, lead.conversation_id) for k, lead in self._leads.items() if lead.is_named]
        homes: dict[str, str] = {}
        for link, id_ in [*self._names.items(), *earlier]:
            homes.setdefault(self._root(link), f"i{id_}")
        return homes

    def _group(self, name: str, pieces: list[Piece]) -> Group:
        linked = in_order([piece for piece in pieces if piece.links])
        if not linked:
            return Group(name, bool(name), [], [], pieces)
        links, neighbours = kept_links(linked)
        leads = [self._leads[link] for link in neighbours if link in self._leads]
        name = name or next((lead.conversation_id for lead in leads if lead.is_named), "")
        # Unnamed, it goes by its beginning, so that the order of arrival makes no difference.
        opening = linked[0].links[0]
        continued = ENDS + linked[0].links[-2] if len(linked[0].links) > 1 else ""
        id_ = name or self._stored_id(opening) or self._stored_id(continued)
        id_ = id_ or ("" if is_history(opening) else opening)
        absorbs = {lead.conversation_id for lead in leads if not lead.is_named} - {id_}
        return Group(id_, bool(name), links, sorted(absorbs), pieces)


@contextmanager
def open_grouping() -> Iterator[Grouping]:
    try:
        with closing(Grouping()) as grouping:
            yield grouping
    except sqlite3.OperationalError as error:
        raise ChatgaugeError(
            f"Cannot keep this input's fragments in the temporary folder: {error}. Free some "
            "space there, or set $TMPDIR to a larger one, and run again: nothing is lost."
        ) from None


def _as_kept(link: str) -> tuple[str, ...]:
    if not is_history(link):
        return (link,)
    return (ENDS + link, STARTS + link) if is_telling(link) else ()
