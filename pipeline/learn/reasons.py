"""Groups a judge's reasons by the way in which things went wrong."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from pipeline.learn.clusters import clusters
from pipeline.learn.terms import Vocabulary, is_filler, words_of

MOST_GROUPS = 5
# More groups are sought than shown, or unlike reasons would be forced together.
SOUGHT_GROUPS = 12
LEAST_LIKENESS, SAME_GROUP_LIKENESS = 0.12, 0.45


def group_reasons(
    reasons: Sequence[str], flaws: Sequence[str | None], conversations: Sequence[str]
) -> list[list[int]]:
    """The main groups' positions, the most typical first. A flaw's name outranks its reason."""
    faults = [
        flaw or fault for flaw, fault in zip(flaws, _faults(reasons, conversations), strict=True)
    ]
    # "Never" and "but" are filler in a request or a flaw's name, and much of the point in a reason.
    vectors = Vocabulary.of(faults, least_texts=2, with_filler=not any(flaws)).vectors(faults)
    groups = _joined(vectors, clusters(vectors, min(SOUGHT_GROUPS, round(len(reasons) ** 0.5))))
    found = []
    for group in np.unique(groups[groups >= 0]):
        members = np.flatnonzero(groups == group)
        centre = vectors[members].sum(axis=0)
        likeness = vectors[members] @ centre / np.linalg.norm(centre)
        in_order = np.argsort(-likeness, kind="stable")
        found.append(members[in_order[likeness[in_order] >= LEAST_LIKENESS]].tolist())
    return sorted(filter(None, found), key=len, reverse=True)[:MOST_GROUPS]


def _joined(vectors: csr_array, groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Clustering splits a common reason by its small differences. Put those parts together."""
    if groups.max() < 1:
        return groups
    centres = np.array([vectors[groups == group].sum(axis=0) for group in range(groups.max() + 1)])
    centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-9)
    _, joined = connected_components(centres @ centres.T > SAME_GROUP_LIKENESS)
    return np.where(groups >= 0, joined[groups], -1)


def _faults(reasons: Sequence[str], conversations: Sequence[str]) -> list[str]:
    """A reason's words that its conversation has too tell the topic, not the fault, and go."""
    words = words_of(reasons).with_row_index("place")
    topical = words_of(conversations).filter(~is_filler(pl.col("stem"))).select("row", "stem")
    kept = words.join(topical, on=["row", "stem"], how="anti").sort("place")
    by_row = dict(kept.group_by("row").agg(pl.col("word").str.join(" ")).iter_rows())
    return [by_row.get(row, "") for row in range(len(reasons))]
