from collections.abc import Mapping, Sequence

from pipeline.analysis.corrected_scores import Corrected
from pipeline.cli.output import show
from pipeline.cli.outputs.common import Json, interval
from pipeline.model.series import Series
from pipeline.reports.agreement.corrected import corrected_basis, corrected_in_words


def corrected_json(corrected: Corrected | None) -> Json | None:
    if corrected is None:
        return None
    return {
        **interval("mean", corrected.estimate),
        "n": corrected.estimate.n,
        "judge_mean": corrected.judged,
        "share_covered": corrected.share_covered,
        "first_day": corrected.first_day,
        "last_day": corrected.last_day,
    }


def show_corrected(series: Sequence[Series], scores: Mapping[str, Corrected]) -> None:
    for one in series:
        if one.source == "judge" and (score := scores.get(one.metric)):
            show(f"{one.title}, corrected: {corrected_in_words(one, score)}")
            show(f"  {corrected_basis(one, score)}")
