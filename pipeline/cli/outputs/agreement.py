from collections.abc import Sequence
from dataclasses import asdict

from pipeline.cli.output import show
from pipeline.cli.outputs.common import Json, interval
from pipeline.model.metric import title_of
from pipeline.reports import wording
from pipeline.reports.agreement import JudgeAgreement


def as_json(results: Sequence[JudgeAgreement]) -> list[Json]:
    return [
        {
            "metric": result.metric.name,
            "judge": result.judge,
            "judge_version": result.judge_version,
            **asdict(result.statistics),
            "on_earlier_text": result.on_earlier_text,
            "corrected": result.corrected and interval("mean", result.corrected),
        }
        for result in results
    ]


def as_text(results: Sequence[JudgeAgreement]) -> None:
    if not results:
        show(
            "No conversation has both a label and a verdict. Add some with chatgauge import labels."
        )
    for result in results:
        s, number = result.statistics, wording.statistic
        show(
            f"{title_of(result.metric.name)}: {result.judge} "
            f"({result.judge_version}) on {s.n:,} labels"
        )
        show(f"  {s.in_words}")
        show(
            f"  Exact {s.exact:.4f}; weighted kappa {number(s.weighted_kappa, 4)} "
            f"({number(s.kappa_low)} to {number(s.kappa_high)})"
        )
        if s.rmse is not None:
            show(
                f"  Pearson {number(s.pearson, 3)}; Spearman {number(s.spearman, 3)}; "
                f"RMSE {s.rmse:.3f}"
            )
            show(f"  Mean: judge {s.judge_mean:.3f}, people {s.human_mean:.3f}")
        if c := result.corrected:
            show(f"  People's mean, all traffic: {c.value:.3f} ({c.low:.3f} to {c.high:.3f})")
        if result.on_earlier_text:
            show(f"  {result.on_earlier_text:,} labels were given on an earlier text.")
