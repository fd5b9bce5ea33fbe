"""B − A within strata, from cells of summed scores.

It is the weighted regression of the score on the side, with an intercept for each stratum. With
tasks as strata it is the paired difference. A stratum that only one side has drops out.

A cell has its side `x` (0 or 1), `n`, and the ratio sums of its conversations: `u` of weight ×
score, `v` of weight, and `uu`, `uv` and `vv` of their products.
"""

from collections.abc import Sequence

import polars as pl

_x, _u, _v, _uu, _uv, _vv = map(pl.col, ("x", "u", "v", "uu", "uv", "vv"))
_dx, _total, _information = map(pl.col, ("dx", "total", "information"))
_NEARLY_ONE = 1 - 1e-9


def contrast_sums(
    cells: pl.DataFrame, keys: Sequence[str], strata: Sequence[str], clusterings: Sequence[str]
) -> pl.DataFrame:
    """One row for each value of `keys`.

    `value` is the difference, `information` the weight behind it and `independent` its variance
    if every conversation stood alone. Each clustering adds `{name}_variance` and `{name}_df`.
    Each side adds its `n`, its `mean` and `spread` over the shared strata, and the `worth` of its
    sample in equally weighted conversations.
    """
    fitted = _fitted(cells, keys, strata)
    fit = pl.col("fit")
    leverage = _vv / _v * (1 / _total + _dx**2 / _information)
    squares = _dx**2 * _squares_about(fit) / (1 - leverage.clip(0, _NEARLY_ONE))
    sums = fitted.group_by(keys).agg(
        pl.first("value", "information"), independent=squares.sum() / _information.first() ** 2
    )
    for part in (*_sides(fitted, keys), *(_clustered(fitted, keys, c) for c in clusterings)):
        sums = sums.join(part, on=keys)
    return sums.collect()


def one_vote_each(cells: pl.DataFrame, groups: Sequence[str]) -> pl.DataFrame:
    """Weigh each side of a group as one of its conversations, however often it was repeated."""
    repeats = pl.sum("n").over(*groups, "x").clip(1)
    return cells.with_columns(pl.col("u", "v") / repeats, pl.col("uu", "uv", "vv") / repeats**2)


def _fitted(cells: pl.DataFrame, keys: Sequence[str], strata: Sequence[str]) -> pl.LazyFrame:
    stratum = [*keys, *strata]
    means = (
        cells.lazy()
        .group_by(stratum)
        .agg(
            total=_v.sum(),
            x_mean=_v.dot(_x) / _v.sum(),
            mean=_u.sum() / _v.sum(),
            sides=_x.n_unique(),
        )
        .filter(sides=2)
        .with_row_index("stratum")
    )
    mean, value = pl.col("mean"), pl.col("value")
    return (
        cells.lazy()
        .join(means, on=stratum)
        .with_columns(dx=_x - pl.col("x_mean"))
        .with_columns(information=(_v * _dx**2).sum().over(keys))
        .with_columns(value=(_dx * (_u - _v * mean)).sum().over(keys) / _information)
        .with_columns(fit=mean + value * _dx)
        .collect()
        .lazy()
    )


def _squares_about(centre: pl.Expr) -> pl.Expr:
    return _uu - 2 * centre * _uv + centre**2 * _vv


def _sides(fitted: pl.LazyFrame, keys: Sequence[str]) -> list[pl.LazyFrame]:
    sums = fitted.group_by(*keys, "x").agg(
        pl.sum("n"),
        (pl.col("uu", "uv", "vv") * _dx**2).sum(),
        (pl.col("u", "v") * _dx.abs()).sum(),
    )
    figures = {
        "n": pl.col("n"),
        "mean": _u / _v,
        "spread": (_squares_about(_u / _v) / _vv).clip(0),
        "worth": _v**2 / _vv,
    }
    return [
        sums.filter(x=x).select(*keys, **{f"{name}_{side}": f for name, f in figures.items()})
        for x, side in enumerate("ab")
    ]


def _clustered(fitted: pl.LazyFrame, keys: Sequence[str], cluster: str) -> pl.LazyFrame:
    """The sandwich variance, corrected for few or uneven clusters as Bell and McCaffrey do."""
    own, pull = pl.col("own"), pl.col("pull")
    clusters = (
        fitted.group_by(*keys, "stratum", cluster)
        .agg(
            pl.first("total", "information"),
            error=(_dx * (_u - _v * pl.col("fit"))).sum(),
            own=(_v * _dx**2).sum(),
            pull=(_v * _dx).sum(),
            noise=(_vv * _dx**2).sum(),
        )
        .group_by(*keys, cluster)
        .agg(
            pl.first("information"),
            pl.sum("error"),
            # The part of a cluster's error that the fit absorbs, and so hides.
            leverage=own.sum() / _information.first() + (pull**2 / _total).sum() / own.sum(),
            # Its expected part in the variance, if its conversations are somewhat alike.
            part=pl.sum("noise") + pull.sum() ** 2,
        )
    )
    part, kept = pl.col("part"), 1 - pl.col("leverage").clip(0, _NEARLY_ONE)
    figures = {
        "variance": (pl.col("error") ** 2 / kept).sum() / _information.first() ** 2,
        "df": part.sum() * part.dot(kept) / (part**2).sum(),
    }
    return clusters.group_by(keys).agg(**{f"{cluster}_{n}": f for n, f in figures.items()})
