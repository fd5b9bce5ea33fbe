"""Turns texts into TF-IDF vectors of words and word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

MAX_TERMS = 30_000
# Cutting words short joins "refunded" to "refunds" in most languages, without a stemmer for each.
STEM_CHARS = 6

_PLACEHOLDER = r"\[[A-Z_]+_\d+\]"
_WORD = r"\p{Han}|\p{L}[\p{L}\p{M}]+"


def words_of(texts: Sequence[str]) -> pl.DataFrame:
    """One row per word: the `row` of its text, the `word` and its `stem`."""
    text = pl.col("text").str.replace_all(_PLACEHOLDER, " ").str.to_lowercase()
    words = text.str.replace_all("['’]", "").str.extract_all(_WORD)
    return (
        pl.DataFrame({"text": texts}, schema={"text": pl.String})
        .select(word=words)
        .with_row_index("row")
        .explode("word")
        .drop_nulls()
        .with_columns(stem=pl.col("word").str.replace(r"(\w{3,}[^s])s$", "$1").str.head(STEM_CHARS))
    )


def terms_of(words: pl.DataFrame) -> pl.DataFrame:
    """One row per text and distinct `term`: a stem, or two neighbouring ones."""
    pairs = words.with_columns(term=pl.col("stem") + " " + pl.col("stem").shift(-1)).filter(
        pl.col("row") == pl.col("row").shift(-1)
    )
    return pl.concat([words.select("row", term="stem"), pairs.select("row", "term")]).unique()


@dataclass(frozen=True)
class Vocabulary:
    terms: list[str]
    rarity: NDArray[np.float32]  # inverse document frequency

    @classmethod
    def of(cls, terms: pl.DataFrame, texts: int, least_texts: int = 1) -> Self:
        counts = terms.group_by("term").len().filter(pl.col("len") >= least_texts)
        counts = counts.sort("len", "term", descending=[True, False]).head(MAX_TERMS)
        rarity = 1 + np.log((1 + texts) / (1 + counts["len"].to_numpy()))
        return cls(counts["term"].to_list(), rarity.astype(np.float32))

    def vectors(self, terms: pl.DataFrame, texts: int) -> csr_array:
        """One row of length 1 for each text; all zeros where no term is known."""
        known = pl.DataFrame(
            {"term": pl.Series(self.terms, dtype=pl.String), "weight": self.rarity}
        ).with_row_index("column")
        cells = terms.join(known, on="term").sort("row", "column")
        weight = pl.col("weight")
        cells = cells.with_columns(weight / weight.pow(2).sum().over("row").sqrt())
        places = [cells[axis].cast(pl.Int32).to_numpy() for axis in ("row", "column")]
        return csr_array((cells["weight"].to_numpy(), places), shape=(texts, len(self.terms)))
