"""Finds what users have lately begun to ask about."""

from collections.abc import Sequence

import polars as pl
from scipy.special import bdtrc

from pipeline.learn.phrases import LENGTH_BONUS, phrases_of, usual_spelling

LEAST_CONVERSATIONS = 8
LEAST_GROWTH = 4
# Thousands of phrases are tried, so this keeps chance findings to about one in a hundred looks.
LARGEST_P = 1e-5
MOST_TOPICS = 5


def emerging_phrases(recent: Sequence[str], earlier: Sequence[str]) -> list[str]:
    """One phrase for each topic that is far commoner in the recent openings than before."""
    if not recent or not earlier:
        return []
    is_recent = pl.col("row") < len(recent)
    counts = (
        phrases_of([*recent, *earlier])
        .group_by("stems")
        .agg(usual_spelling(), rows=pl.col("row").filter(is_recent), before=(~is_recent).sum())
        .with_columns(now=pl.col("rows").list.len())
        .filter(
            pl.col("now") >= LEAST_CONVERSATIONS,
            pl.col("now") / len(recent) >= LEAST_GROWTH * pl.col("before") / len(earlier),
        )
    )
    now, before = (counts[name].to_numpy().astype(int) for name in ("now", "before"))
    by_chance = bdtrc(now - 1, now + before, len(recent) / (len(recent) + len(earlier)))
    worth = pl.col("now") * (1 + LENGTH_BONUS / 2 * pl.col("stems").str.contains(" "))
    rising = counts.filter(by_chance < LARGEST_P).sort(worth, "stems", descending=[True, False])
    phrases: list[str] = []
    covered: set[int] = set()
    for phrase, rows in rising.select("phrase", "rows").iter_rows():
        if len(covered.intersection(rows)) < len(rows) / 3:
            phrases.append(phrase)
        covered.update(rows)
    return phrases[:MOST_TOPICS]
