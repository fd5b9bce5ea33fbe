"""How much traffic each random label stands for.

Labels are random within what was drawn from: one busy week, say, or one agent. So traffic is split
wherever the share that is labelled clearly changes, and a part without labels is left out.
"""

import numpy as np
import polars as pl
from scipy.special import rel_entr

from pipeline.analysis.resampling import Codes, Matrix

# A likelihood ratio that chance seldom reaches, before allowing for how many splits are tried.
CLEAR_SPLIT = 8.0
FEWEST_IN_A_PART = 3
MOST_CUTS = 200


def weigh_cells(cells: pl.DataFrame) -> pl.DataFrame:
    """To rows of `day`, `agent`, `model`, `n` and `labels`, add each label's `weight`.

    It is 0 where the labels say nothing.
    """
    traffic, labels = (cells[name].cast(float).to_numpy() for name in ("n", "labels"))
    days, *kinds = (cells[name].rank("dense").to_numpy() for name in ("day", "agent", "model"))
    weights, parts = np.zeros(len(cells)), [np.arange(len(cells))]
    while parts:
        part = parts.pop()
        if labels[part].sum() < FEWEST_IN_A_PART:
            continue
        sizes = traffic[part], labels[part]
        splits = [_by_days(days[part], *sizes), *(_by_kind(k[part], *sizes) for k in kinds)]
        strength, inside = max(splits, key=lambda split: split[0])
        if strength > CLEAR_SPLIT:
            parts += [part[inside], part[~inside]]
        else:
            weights[part] = traffic[part].sum() / labels[part].sum()
    return cells.with_columns(weight=weights)


def _by_days(days: Codes, traffic: Matrix, labels: Matrix) -> tuple[float, Codes]:
    """The run of days that differs most from the rest."""
    distinct, day = np.unique(days, return_inverse=True)
    day = day // (len(distinct) // MOST_CUTS + 1)
    n, k = (np.r_[0, np.bincount(day, counts).cumsum()] for counts in (traffic, labels))
    start, end = np.triu_indices(len(n), 1)
    # Labelling that starts or stops is far likelier than a pause, and is one of far fewer splits.
    tried = np.where((start == 0) | (end == len(n) - 1), 3, len(n) ** 2 / 10 + 3)
    strengths = _likelihood_ratio(n[end] - n[start], k[end] - k[start], n[-1], k[-1])
    best = np.argmax(strengths := strengths - 2 * np.log(tried))
    return float(strengths[best]), (day >= start[best]) & (day < end[best])


def _by_kind(kinds: Codes, traffic: Matrix, labels: Matrix) -> tuple[float, Codes]:
    """The agent, or model, that differs most from the rest."""
    distinct, kind = np.unique(kinds, return_inverse=True)
    n, k = (np.bincount(kind, counts).astype(float) for counts in (traffic, labels))
    strengths = _likelihood_ratio(n, k, n.sum(), k.sum()) - 2 * np.log(len(distinct))
    return float(strengths.max()), kind == strengths.argmax()


def _likelihood_ratio(n: Matrix, k: Matrix, all_n: float, all_k: float) -> Matrix:
    """Of `k` labels in `n` conversations, against an even spread."""
    expected = all_k * (n / all_n)
    return np.asarray(2 * (rel_entr(k, expected) + rel_entr(all_k - k, all_k - expected)))
