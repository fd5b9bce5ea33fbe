"""The users' own phrases that set one group of openings apart from the rest."""

from collections.abc import Sequence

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
    by_length = []
    for length in range(1, LONGEST_PHRASE + 1):
        last = 1 - length
        ends_well = (pl.col("row") == pl.col("row").shift(last)) & ~pl.col("is_filler").shift(last)
        stem = pl.when(~pl.col("is_filler")).then("stem")
        stems = pl.concat_list(stem.shift(-i) for i in range(length)).list.drop_nulls()
        phrase = pl.concat_str((pl.col("word").shift(-i) for i in range(length)), separator=" ")
        by_length.append(
            words.select(
                "row",
                stems=stems.list.sort().list.join(" "),
                phrase=phrase,
                is_phrase=ends_well & ~is_filler(pl.col("stem")),
            ).filter("is_phrase")
        )
    return pl.concat(by_length).drop("is_phrase").unique(["row", "stems"], keep="first")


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
