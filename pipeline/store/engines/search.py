"""The search index in each database. Both get folded text, and so find the same conversations."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Protocol

from sqlalchemy import Connection, text

from pipeline.model.search import Term, words_of
from pipeline.store.database import Store

# One row per indexed conversation. It goes when its transcript does.
ENTRIES = "search_entry"
_OWNER = "conversation_id TEXT NOT NULL UNIQUE REFERENCES transcript ON DELETE CASCADE"


class Index(Protocol):
    definition: Sequence[str]

    def add(self, connection: Connection, documents: Mapping[str, str]) -> None: ...

    def remove(self, connection: Connection, documents: Mapping[str, str]) -> None:
        """Their entries are deleted afterwards."""

    def find(self, connection: Connection, terms: Sequence[Term]) -> str | None:
        """The ids as one JSON array: rows would take many times as long."""

    def erase_removed(self, store: Store) -> bool: ...


class Fts5:
    """It keeps no text, so it must be told a conversation's words to remove them."""

    definition: Sequence[str] = (
        f"CREATE TABLE {ENTRIES} (number INTEGER PRIMARY KEY, {_OWNER})",
        "CREATE VIRTUAL TABLE search_words USING fts5(words, content='', tokenize=ascii)",
        # Fewer, larger merges make an import cheaper.
        "INSERT INTO search_words(search_words, rank) VALUES ('automerge', 16)",
        "INSERT INTO search_words(search_words, rank) VALUES ('crisismerge', 32)",
    )

    def add(self, connection: Connection, documents: Mapping[str, str]) -> None:
        run = connection.exec_driver_sql
        first = (run("SELECT max(id) FROM search_words_docsize").scalar() or 0) + 1
        run(f"INSERT INTO {ENTRIES} VALUES (?, ?)", list(enumerate(documents, first)))
        words = list(enumerate(documents.values(), first))
        run("INSERT INTO search_words(rowid, words) VALUES (?, ?)", words)

    def remove(self, connection: Connection, documents: Mapping[str, str]) -> None:
        run, marks = connection.exec_driver_sql, ",".join("?" * len(documents))
        query = f"SELECT * FROM {ENTRIES} WHERE conversation_id IN ({marks}) ORDER BY number"
        old = [(number, documents[id_]) for number, id_ in run(query, tuple(documents))]
        run("INSERT INTO search_words(search_words, rowid, words) VALUES ('delete', ?, ?)", old)

    def find(self, connection: Connection, terms: Sequence[Term]) -> str | None:
        match = " ".join(f'"{" ".join(term.words)}"{"*" * term.is_stem}' for term in terms)
        query = (
            "SELECT json_group_array(conversation_id) FROM search_words(?) "
            f"CROSS JOIN {ENTRIES} ON number = search_words.rowid"
        )
        return connection.exec_driver_sql(query, (match,)).scalar()

    def erase_removed(self, store: Store) -> bool:
        """Removed words stay in the index until its parts are merged."""
        with store.write() as connection:
            run = connection.exec_driver_sql
            numbers = f"SELECT number FROM {ENTRIES}"
            if run(f"SELECT 1 FROM search_words_docsize WHERE id NOT IN ({numbers})").first():
                # A transcript went before its words did, and nothing can name them now.
                run(f"DELETE FROM {ENTRIES}")
                run("INSERT INTO search_words(search_words) VALUES ('delete-all')")
            run("INSERT INTO search_words(search_words) VALUES ('optimize')")
        return True


class TextSearch:
    """PostgreSQL's, without its parser, which depends on the server's locale."""

    LAST_POSITION = 16_383
    MOST_POSITIONS = 255  # of one word
    MOST_LETTERS = 250  # of one word
    MOST_BYTES = 400_000  # of text, so that its vector stays under the limit of a megabyte

    definition: Sequence[str] = (
        f"CREATE TABLE {ENTRIES} ({_OWNER}, words TSVECTOR NOT NULL)",
        f"CREATE INDEX ix_{ENTRIES}_words ON {ENTRIES} USING gin (words)",
    )

    def add(self, connection: Connection, documents: Mapping[str, str]) -> None:
        connection.execute(
            text(f"INSERT INTO {ENTRIES} VALUES (:id, CAST(:words AS tsvector))"),
            [{"id": id_, "words": self._vector(words)} for id_, words in documents.items()],
        )

    def remove(self, connection: Connection, documents: Mapping[str, str]) -> None:
        pass

    def find(self, connection: Connection, terms: Sequence[Term]) -> str | None:
        phrases = (" <-> ".join(map(self._quoted, t.words)) + ":*" * t.is_stem for t in terms)
        query = text(
            f"SELECT CAST(json_agg(conversation_id) AS text) FROM {ENTRIES} "
            "WHERE words @@ CAST(:match AS tsquery)"
        )
        found: str | None = connection.scalar(query, {"match": " & ".join(phrases)})
        return found

    def erase_removed(self, store: Store) -> bool:
        from pipeline.store.engines.postgres import rewrite_tables

        with store.read() as connection:
            engine = connection.engine
        return rewrite_tables(engine, [ENTRIES])

    def _vector(self, document: str) -> str:
        places = defaultdict(list)
        beginning = document.encode()[: self.MOST_BYTES].decode(errors="ignore")
        for position, word in enumerate(words_of(beginning)):
            places[word].append(str(position % self.LAST_POSITION + 1))
        return " ".join(
            f"{self._quoted(word)}:{','.join(its[: self.MOST_POSITIONS])}"
            for word, its in places.items()
        )

    def _quoted(self, word: str) -> str:
        return f"'{word[: self.MOST_LETTERS]}'"
