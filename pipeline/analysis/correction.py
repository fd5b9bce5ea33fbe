"""What people would have said of all traffic, from many verdicts and a few random labels.

This is prediction-powered inference with a tuned weight (PPI++; Angelopoulos, Duchi and Zrnic).
"""

import numpy as np
from numpy.typing import NDArray

from pipeline.analysis.estimates import Estimate, with_t_interval

FEWEST_LABELS = 20


def corrected_mean(
    judged: Estimate, labels: NDArray[np.float64], verdicts: NDArray[np.float64], step: float
) -> Estimate | None:
    """`judged` is the judge's mean over all traffic; the arrays are of the labelled ones."""
    n = len(labels)
    if n < FEWEST_LABELS or judged.error is None:
        return None
    spread = np.var(verdicts, ddof=1)
    # A judge that tells nothing about the labels gets no weight, which leaves their own mean.
    trust = float(np.clip(np.cov(labels, verdicts)[0, 1] / spread, 0, 1)) if spread > 0 else 0.0
    residuals = labels - trust * verdicts
    variance = np.var(residuals, ddof=2) / n + (trust * judged.error) ** 2 + (step / n) ** 2
    return with_t_interval(
        float(residuals.mean()) + trust * judged.value, float(variance), n, n - 1
    )
