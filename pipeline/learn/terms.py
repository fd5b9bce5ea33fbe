"""Turns texts into TF-IDF vectors of words and word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from pipeline.learn.filler import FILLER
from pipeline.learn.threads import THREADS, side_by_side

MAX_TERMS = 40_000
TEXTS_AT_ONCE = 1_000  # a row for each word takes a hundred times the memory of the text
# Cutting words short joins "refunded" to "refunds" in most languages, without a stemmer for each.
STEM_CHARS = 6

_PLACEHOLDER = r"\[[A-Z_]+_\d+\]"
_WORD = r"\p{Han}|\p{L}[\p{L}\p{M}'’]+"


def words_of(texts: Sequence[str]) -> pl.DataFrame:
    """One row per word: the `row` of its text, the `word` and its `stem`."""
    text = pl.col("text").str.replace_all(_PLACEHOLDER, " ").str.to_lowercase()
    bare = pl.col("word").str.replace_many(["'", "’"], [""])
    return (
        pl.DataFrame({"text": texts}, schema={"text": pl.String})
        .select(word=text.str.extract_all(_WORD))
        .with_row_index("row")
        .explode("word")
        .drop_nulls()
        .with_columns(stem=bare.str.head(STEM_CHARS).str.strip_chars_end("s"))
    )


def is_filler(stem: pl.Expr) -> pl.Expr:
    return stem.is_in(_FILLER_STEMS)


_FILLER_STEMS = ["", *words_of([FILLER])["stem"].unique()]
# Numbers join faster than strings. They can differ between polars versions, so none is stored.
_TERM = (pl.col("stem").hash(1) ^ pl.col("next").hash(2)).alias("term")


def _terms_of(texts: Sequence[str]) -> pl.LazyFrame:
    """A term is a `stem` with the `next` one, or with "" for the word alone."""
    words = words_of(texts).lazy().select("row", "stem")
    pairs = words.with_columns(next=pl.col("stem").shift(-1))
    within_text = pl.col("row") == pl.col("row").shift(-1)
    return pl.concat([words.with_columns(next=pl.lit("")), pairs.filter(within_text)])


@dataclass(frozen=True)
class Vocabulary:
    stems: list[str]
    next_stems: list[str]
    rarity: NDArray[np.float32]  # inverse document frequency

    @classmethod
    def of(cls, texts: Sequence[str], least_texts: int, *, with_filler: bool) -> Self:
        # "Log in" stays either way, since "log" says something.
        says_something = ~is_filler(pl.col("stem")) | ~is_filler(pl.col("next"))
        counts = pl.DataFrame(schema={"stem": str, "next": str, "texts": pl.UInt32})
        for some in _in_portions(texts, THREADS * TEXTS_AT_ONCE):
            found = side_by_side(_count_texts, _in_portions(some))
            counts = pl.concat([counts, *found]).group_by("stem", "next").agg(pl.sum("texts"))
        counts = (
            counts.filter(pl.col("texts") >= least_texts)
            .filter(says_something | with_filler)
            .sort("texts", "stem", "next", descending=[True, False, False])
            .head(MAX_TERMS)
        )
        rarity = 1 + np.log((1 + len(texts)) / (1 + counts["texts"].to_numpy()))
        return cls(counts["stem"].to_list(), counts["next"].to_list(), rarity.astype(np.float32))

    def vectors(self, texts: Sequence[str]) -> csr_array:
        """One row of length 1 for each text; all zeros where no term is known."""
        if len(texts) > TEXTS_AT_ONCE:
            return vstack(side_by_side(self.vectors, _in_portions(texts)), format="csr")
        cells = (
            _terms_of(texts)
            .select("row", _TERM)
            .join(self._columns.lazy(), on="term")
            .select(pl.col("row", "column").cast(pl.Int32))
            .collect()
        )
        places = cells["row"].to_numpy(), cells["column"].to_numpy()
        shape = len(texts), len(self.stems)
        vectors = csr_array((np.ones(cells.height, np.float32), places), shape=shape)
        vectors.data = self.rarity[vectors.indices]  # a term counts once, however often it occurs
        return unit_rows(vectors)

    @cached_property
    def _columns(self) -> pl.DataFrame:
        known = pl.DataFrame([self.stems, self.next_stems], schema={"stem": str, "next": str})
        return known.select(_TERM).with_row_index("column")


def _count_texts(texts: Sequence[str]) -> pl.DataFrame:
    return _terms_of(texts).group_by("stem", "next").agg(texts=pl.n_unique("row")).collect()


def _in_portions(texts: Sequence[str], size: int = TEXTS_AT_ONCE) -> list[Sequence[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def unit_rows(vectors: csr_array) -> csr_array:
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))
    return vectors
