"""Every measure's sums in one frame, with the judges on one footing."""

from collections.abc import Sequence

import polars as pl

from pipeline.analysis.estimates import SUMS
from pipeline.analysis.judge_steps import UNMEASURED_VARIANCE, shifted
from pipeline.model.series import Series
from pipeline.reports.comparison.results import MIX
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
    parts = []
    if signals := {i: one for i, one in enumerate(series) if one.source == "signal"}:
        found = signal_cells(view.warehouse, list(signals.values()), scope, keys)
        parts += [
            f.with_columns(series=i, judge_order=0) for i, f in zip(signals, found, strict=True)
        ]
    if rated := {i: one for i, one in enumerate(series) if one.source != "signal"}:
        sums = rating_cells(view.warehouse, list(rated.values()), scope, keys)
        parts.append(sums.with_columns(pl.col("series").replace(dict(enumerate(rated)))))
    counts = pl.col("judge_order", "x", "n").cast(pl.Int64)
    cells = pl.concat(
        part.select(pl.col("series").cast(pl.Int32), counts, *keys, *SUMS) for part in parts
    )
    doubt = pl.col("doubt").fill_null(0)
    cells = cells.join(view.judge_offsets(series), on=["series", "judge_order"], how="left")
    cells = cells.with_columns(
        judges=(doubt // UNMEASURED_VARIANCE).cast(pl.Int32),
        doubt=doubt % UNMEASURED_VARIANCE,
        plain="u",
    )
    return shifted(cells, pl.col("offset").fill_null(0))
