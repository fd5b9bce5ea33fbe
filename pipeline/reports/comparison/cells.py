"""Every measure's sums in one frame, with the judges on one footing."""

from collections.abc import Sequence

import polars as pl

from pipeline.analysis.estimates import SUMS
from pipeline.analysis.judge_steps import UNMEASURED_VARIANCE, shifted
from pipeline.model.series import Series
from pipeline.reports.comparison.results import MIX, ChoiceShare
from pipeline.reports.view import View
from pipeline.warehouse.queries.contrasts import Scope, rating_cells, signal_cells


def read_cells(
    view: View, series: Sequence[Series], scope: Scope, clusters: Sequence[str]
) -> pl.DataFrame:
    """By position in `series`, side, phase, agent, opening intent, `judges` and `clusters`.

    Judges whose steps were measured share a number in `judges`, and the steps are taken out.
    `plain` is `u` before that, and `doubt` is the steps' variance.
    """
    keys = ["phase", *MIX.values(), *clusters]
    own: dict[Series, pl.DataFrame] = {}
    if signals := [one for one in series if one.source == "signal"]:
        found = signal_cells(view.warehouse, signals, scope, keys)
        own |= {s: f.with_columns(judge_order=0) for s, f in zip(signals, found, strict=True)}
    if rated := [one for one in series if one.source != "signal"]:
        ratings = rating_cells(view.warehouse, rated, scope, keys)
        parts = ratings.partition_by("metric", "source", as_dict=True)
        own |= {one: _cells_of(one, parts.get(one.key, ratings.clear())) for one in rated}
    columns = pl.col("judge_order", "x", "n").cast(pl.Int64), *keys, *SUMS
    cells = pl.concat(
        own[one].select(*columns, series=pl.lit(position, pl.Int32))
        for position, one in enumerate(series)
    )
    doubt = pl.col("doubt").fill_null(0)
    cells = cells.join(view.judge_offsets(series), on=["series", "judge_order"], how="left")
    cells = cells.with_columns(
        judges=(doubt // UNMEASURED_VARIANCE).cast(pl.Int32),
        doubt=doubt % UNMEASURED_VARIANCE,
        plain="u",
    )
    return shifted(cells, pl.col("offset").fill_null(0))


def _cells_of(series: Series, cells: pl.DataFrame) -> pl.DataFrame:
    if not isinstance(series, ChoiceShare):
        return cells
    chosen = (pl.col("choice") == series.choice).cast(pl.Float64)
    return cells.with_columns(
        u=chosen * pl.col("v"), uu=chosen * pl.col("vv"), uv=chosen * pl.col("vv")
    )
