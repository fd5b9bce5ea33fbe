"""The JSON shape of each report. Users script against it: keys may be added, not changed."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pipeline.analysis.estimates import Estimate
from pipeline.analysis.nps import Nps
from pipeline.reports.agreement import JudgeAgreement
from pipeline.reports.alerts import Alert
from pipeline.reports.compare import Comparison
from pipeline.reports.failures import Failures
from pipeline.reports.intents import IntentReport
from pipeline.reports.new_topics import NewTopic
from pipeline.reports.nps import NpsReport

Json = dict[str, Any]


def summary(report: Json) -> Json:
    metrics = [
        {
            "metric": figure.series.metric,
            "source": figure.series.source,
            "n": figure.estimate.n,
            **_interval("mean", figure.estimate),
            "of_all_traffic": figure.series.of_all_traffic,
            "change": figure.change
            and {**_interval("difference", figure.change), "verdict": figure.verdict},
            "note": figure.note,
        }
        for figure in report["metrics"]
    ]
    return {**report, "metrics": metrics}


def agreement(results: Sequence[JudgeAgreement]) -> list[Json]:
    return [
        {
            "metric": result.metric.name,
            "judge": result.judge,
            "judge_version": result.judge_version,
            **asdict(result.statistics),
            "on_earlier_text": result.on_earlier_text,
            "corrected": result.corrected and _interval("mean", result.corrected),
        }
        for result in results
    ]


def nps(report: NpsReport) -> Json:
    return {
        "predicted": _score(report.predicted),
        "survey": _score(report.survey),
        "paired": {
            "n": report.paired_survey.n,
            "predicted_nps": report.paired_predicted.nps,
            "survey_nps": report.paired_survey.nps,
        },
    }


def alerts(found: Sequence[Alert]) -> list[Json]:
    fields = ("day", "segment", "since", "last_day", "ongoing", "change")
    return [
        {"metric": a.series.metric, "source": a.series.source, **{f: getattr(a, f) for f in fields}}
        for a in found
    ]


def intents(found: tuple[IntentReport, Sequence[NewTopic]]) -> Json:
    report, topics = found
    rows = [
        {
            **{
                name: getattr(one, name)
                for name in ("intent", "conversations", "share", "let_down")
            },
            "quality": one.quality and _interval("mean", one.quality),
            "growth": one.growth
            and {**_interval("difference", one.growth), "verdict": one.growth_verdict},
        }
        for one in report.intents
    ]
    return {"metric": report.measure.metric, "intents": rows, "new_topics": topics}


def failures(found: Sequence[Failures]) -> list[Json]:
    return list(map(asdict, found))


def comparison(result: Comparison) -> Json:
    metrics = [
        {
            "metric": d.series.metric,
            "source": d.series.source,
            "a": d.a,
            "b": d.b,
            **_interval("difference", d.estimate),
            **{name: getattr(d, name) for name in ("verdict", "n_a", "n_b", "method", "note")},
        }
        for d in result.differences
    ]
    return {
        **asdict(result.sides),
        "n_a": result.n_a,
        "n_b": result.n_b,
        "paired": result.paired,
        "metrics": metrics,
    }


def _interval(name: str, estimate: Estimate) -> Json:
    return {name: estimate.value, "low": estimate.low, "high": estimate.high}


def _score(score: Nps) -> Json:
    return {"n": score.n, "nps": score.nps, "low": score.low, "high": score.high}
