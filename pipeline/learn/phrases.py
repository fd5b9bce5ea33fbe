"""The users' own phrases that set one group of openings apart from the rest."""

from collections.abc import Sequence
from itertools import combinations

import polars as pl

from pipeline.learn.terms import is_filler, words_of

LONGEST_PHRASE = 3
BETWEEN_PHRASES = " / "
READ_CHARS = 200
_PARTICLES = ["up", "out"]  # filler, except after a verb: "top up"
# A phrase says more than a word, so it wins even if it is somewhat rarer.
LENGTH_BONUS = 2.5
# A second phrase is added if the first leaves much of the group out and this one has some of it.
WELL_COVERED, WORTH_ADDING = 0.8, 0.2


def phrases_of(texts: Sequence[str]) -> pl.DataFrame:
    """One row per text and phrase: its `row`, its `stems` and the `phrase` as written.

    A phrase neither starts nor ends with filler, and "status of refund" has the stems of "refund
    status".
    """
    words = words_of([text[:READ_CHARS] for text in texts]).with_columns(
        is_filler=is_filler(pl.col("stem")) & ~pl.col("word").is_in(_PARTICLES)
    )
    stem = pl.when(~pl.col("is_filler")).then("stem")
    by_length = []
    for length in range(1, LONGEST_PHRASE + 1):
        last = 1 - length
        ends_well = (pl.col("row") == pl.col("row").shift(last)) & ~pl.col("is_filler").shift(last)
        stems = {f"stem {i}": stem.shift(-i) for i in range(length)}
        spelled = {f"word {i}": pl.col("word").shift(-i) for i in range(length)}
        by_length.append(
            words.with_columns(**stems, **spelled)
            .filter(ends_well, ~is_filler(pl.col("stem")))
            .select(
                "row",
                stems=pl.concat_str(_in_order(list(stems)), separator=" ", ignore_nulls=True),
                phrase=pl.concat_str(list(spelled), separator=" "),
            )
        )
    return pl.concat(by_length).unique(["row", "stems"], keep="first")


def _in_order(columns: Sequence[str]) -> list[pl.Expr]:
    """Each row's values, sorted across the columns. Lists would take several times as long."""
    values = [pl.col(name) for name in columns]
    for i, j in combinations(range(len(values)), 2):
        a, b = values[i], values[j]
        is_swapped = a.is_null() | (b < a)
        values[i], values[j] = (
            pl.when(is_swapped).then(x).otherwise(y) for x, y in ((b, a), (a, b))
        )
    return values


def usual_spelling() -> pl.Expr:
    return pl.col("phrase").mode().min()


def name_groups(openings: Sequence[str], groups: Sequence[int]) -> dict[int, str]:
    """A different name for each group but -1. One whose users said nothing telling gets none."""
    members = pl.DataFrame({"group": groups}).with_row_index("row")
    found = phrases_of(openings).join(members, on="row")
    sizes = dict(members["group"].value_counts().iter_rows())
    inside, everywhere = pl.col("rows").list.len(), pl.col("rows").list.len().sum().over("stems")
    extra_words = pl.col("stems").str.count_matches(" ").clip(0, 1)
    candidates = (
        found.group_by("group", "stems")
        .agg(usual_spelling(), rows="row")
        .with_columns(worth=(inside / everywhere) ** 0.5 * (1 + LENGTH_BONUS * extra_words))
        .filter(inside > 1)
        .sort(inside * pl.col("worth"), "stems", descending=[True, False])
    )
    names: dict[int, str] = {}
    for group in sorted(sizes.keys() - {-1}, key=lambda group: (-sizes[group], group)):
        own = candidates.filter(pl.col("group") == group).head(50)
        if own.height:
            names[group] = _name(own, sizes[group], set(names.values()))
    return names


def _name(candidates: pl.DataFrame, size: int, taken: set[str]) -> str:
    first, *others = candidates.iter_rows(named=True)
    covered, stems = set(first["rows"]), set(first["stems"].split())
    gains = [
        (len(set(other["rows"]) - covered) * other["worth"], other["phrase"])
        for other in others
        if stems.isdisjoint(other["stems"].split())
    ]
    gain, second = max(gains, default=(0, ""))
    name: str = first["phrase"]
    says_more = len(covered) < WELL_COVERED * size and gain >= WORTH_ADDING * len(covered)
    return name + BETWEEN_PHRASES + second if second and (says_more or name in taken) else name
