from collections.abc import Sequence
from dataclasses import asdict

from pipeline.analysis.agreement import Agreement
from pipeline.cli.output import show
from pipeline.cli.outputs.common import Json
from pipeline.cli.outputs.corrected import corrected_json
from pipeline.model.metric import title_of
from pipeline.reports.agreement import wording as words
from pipeline.reports.agreement.corrected import corrected_basis, corrected_in_words
from pipeline.reports.agreement.report import JudgeAgreement, disagreements
from pipeline.reports.wording import statistic

LISTED_MISSES = 10


def as_json(results: Sequence[JudgeAgreement]) -> list[Json]:
    return [_row(result) for result in results]


def as_text(results: Sequence[JudgeAgreement]) -> None:
    if not results:
        show(
            "No conversation has both a label and a verdict. Add some with chatgauge import labels."
        )
    for result in results:
        name = words.judge_name(result.judge)
        show(f"{title_of(result.metric.name)}: {name} on {result.statistics.n:,} labels")
        for line in _lines(result):
            show(f"  {line}")


def _row(result: JudgeAgreement) -> Json:
    trust, people = result.trust, result.people
    return {
        "metric": result.metric.name,
        "judge": result.judge.rater,
        "judge_version": result.judge.version,
        **asdict(result.statistics),
        **asdict(result.caveats),
        "corrected": corrected_json(result.corrected),
        "trust": {**asdict(trust), "sentence": words.trust_in_words(result)},
        "newest_version": result.of_newest and _kappa(result.of_newest),
        "people": people and _kappa(people),
        "values": result.metric.values,
        "confusion": result.counts.astype(int).tolist(),
        "over_time": [{"from": day, **_kappa(found)} for day, found in result.over_time],
        "by_confidence": [
            {"confidence": band.confidence, "n": band.n, "exact": band.exact.value}
            for band in result.by_confidence
        ],
        "largest_misses": disagreements(result).head(LISTED_MISSES).drop("day").to_dicts(),
    }


def _kappa(found: Agreement) -> Json:
    keys = "n", "exact", "weighted_kappa", "kappa_low", "kappa_high"
    return {key: getattr(found, key) for key in keys}


def _lines(result: JudgeAgreement) -> list[str]:
    s, scale = result.statistics, words.scale_of(result.metric)
    lines = [
        words.trust_in_words(result),
        *words.trust_details(result),
        f"Exact {s.exact:.4f}; weighted kappa {statistic(s.weighted_kappa, 4)} "
        f"({words.kappa_interval(s)})",
    ]
    if people := result.people:
        lines.append(
            f"People against people, on {people.n:,} conversations: weighted kappa "
            f"{statistic(people.weighted_kappa)} ({words.kappa_interval(people)})"
        )
    if s.rmse is not None:
        lines += [
            f"Pearson {statistic(s.pearson, 3)}; Spearman {statistic(s.spearman, 3)}; "
            f"RMSE {s.rmse:.3f}",
            f"Mean: judge {s.judge_mean:.3f}, people {s.human_mean:.3f}; "
            f"bias {scale.format_change(s.bias)} ({words.bias_interval(result.metric, s)})",
        ]
    if corrected := result.corrected:
        basis = corrected_basis(scale, corrected)
        lines.append(f"Corrected score: {corrected_in_words(scale, corrected)}. {basis}")
    return [*lines, *words.caveats_in_words(result)]
