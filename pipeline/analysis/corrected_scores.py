"""Lines up random labels with the judge's sample: its weights, its gaps and its versions."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from pipeline.analysis.correction import Labelled, corrected_mean
from pipeline.analysis.correction_weights import weigh_cells
from pipeline.analysis.estimates import Estimate, ratio
from pipeline.analysis.judge_steps import UNMEASURED_VARIANCE

CELL = ["day", "agent", "model"]


@dataclass(frozen=True)
class Corrected:
    """The estimate, and the judge's own mean, of the traffic that the labels cover."""

    estimate: Estimate
    judged: float
    share_covered: float
    first_day: date
    last_day: date


@dataclass(frozen=True)
class Judged:
    cells: pl.DataFrame  # by CELL and `judge_order`: `n`, and the weighted sums `u` and `v`
    sums: pl.DataFrame  # by `judge_order`, with each user as one cluster
    offsets: pl.DataFrame  # by `judge_order`, from `judge_steps.offsets`


def correct(
    labels: pl.DataFrame, traffic: pl.DataFrame, judged: Judged, bounds: tuple[float, float]
) -> Corrected | None:
    """`traffic` has `n` by CELL. `labels` has a row for each randomly drawn conversation.

    Its columns: CELL, `user_key`, `label`, and the primary judge's `verdict`, `judge_order`,
    `answered` and `in_sample`.
    """
    counted = labels.group_by(CELL).agg(labels=pl.len())
    cells = weigh_cells(traffic.join(counted, on=CELL, how="left").fill_null(0))
    covered = cells.filter(pl.col("weight") > 0)
    labels = labels.join(covered.select(*CELL, "weight"), on=CELL, maintain_order="left")
    sample = judged.cells.join(covered, on=CELL, how="semi")
    if labels.is_empty() or sample.is_empty():
        return None
    raw = float(sample["u"].sum()) / float(sample["v"].sum())
    labels = _with_surprise(labels, sample, judged.offsets)
    borrowed = float(np.average(labels["step_error"], weights=labels["weight"]))
    estimate = corrected_mean(
        Labelled(*(labels[c].to_numpy() for c in ("label", "surprise", "weight", "user_key"))),
        raw,
        float(np.hypot(_sampling_error(sample, judged.sums), borrowed)),
        bounds,
        int((labels["answered"] & ~labels["in_sample"]).sum()),
    )
    share, days = float(covered["n"].sum()) / float(cells["n"].sum()), covered["day"].sort()
    return Corrected(estimate, raw, share, days[0], days[-1]) if estimate else None


def _with_surprise(
    labels: pl.DataFrame, sample: pl.DataFrame, offsets: pl.DataFrame
) -> pl.DataFrame:
    """Set each verdict against the mean of the version that judged its day.

    An old conversation that is labelled today gets today's judge. The measured step between the
    two translates that verdict; without one, the label counts alone.
    """
    n, u, v, order = map(pl.col, ("n", "u", "v", "judge_order"))
    # Until the others are judged, the labelled conversations that have a verdict are the sampled
    # ones, among which small agents are too common.
    others = labels.filter(~pl.col("in_sample"))["answered"]
    reached = n + (others.sum() / len(others) if len(others) else 1) * (v - n)
    means = sample.group_by(home=order).agg(usual=(reached * u / v).sum() / reached.sum())
    versions = sample.sort("v", "judge_order").group_by(CELL).agg(versions=order)
    own_or_main = pl.when(pl.col("versions").list.contains(order)).then(order)
    steps = offsets.select("judge_order", "offset", "doubt")
    joined = (
        labels.join(versions, on=CELL, how="left", maintain_order="left")
        .with_columns(home=own_or_main.otherwise(pl.col("versions").list.last()))
        .join(means, on="home", how="left", maintain_order="left")
        .join(steps, on="judge_order", how="left", maintain_order="left")
        .join(steps, left_on="home", right_on="judge_order", how="left", maintain_order="left")
    )
    step, doubt = (pl.col(name) - pl.col(f"{name}_right") for name in ("offset", "doubt"))
    is_usable = (doubt.abs() < UNMEASURED_VARIANCE**0.5) & pl.col("verdict").is_not_null()
    return joined.with_columns(
        surprise=pl.when(is_usable).then(pl.col("verdict") - step - pl.col("usual")).otherwise(0),
        step_error=pl.when(is_usable).then(doubt.abs().sqrt()).otherwise(0),
    )


def _sampling_error(sample: pl.DataFrame, sums: pl.DataFrame) -> float:
    """Each version's error over the period, grown for the part of it that is covered."""
    parts = sample.group_by("judge_order").agg(part_n=pl.sum("n"), part_v=pl.sum("v"))
    variance = sum(
        (row["part_v"] * (ratio(row, step=1).error or 1)) ** 2 * row["n"] / row["part_n"]
        for row in sums.join(parts, on="judge_order").iter_rows(named=True)
    )
    return float(variance**0.5 / sample["v"].sum())
