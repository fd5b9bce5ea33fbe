from dataclasses import asdict

from pipeline.analysis.nps import SCORES, Nps
from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json, interval
from pipeline.reports import wording
from pipeline.reports.nps import wording as nps_wording
from pipeline.reports.nps.report import NpsReport, Period

LISTED_MISSES = 10


def as_json(report: NpsReport) -> Json:
    calibration, rate = report.calibration, report.response_rate
    return {
        "predicted": _score(report.predicted),
        "survey": _score(report.survey),
        "paired": {
            "n": report.paired_survey.n,
            "predicted_nps": report.paired_predicted.nps,
            "survey_nps": report.paired_survey.nps,
        },
        "paired_predicted": _score(report.paired_predicted),
        "paired_survey": _score(report.paired_survey),
        "gap": report.gap and interval("difference", report.gap),
        "exemplars_left_out": report.exemplars_left_out,
        "calibrated": calibration
        and {
            **_score(report.calibrated),
            "learned_from": calibration.pairs.height,
            "held_out": asdict(calibration.held_out),
        },
        "response_rate": rate and interval("rate", rate),
        "responders": [
            {
                "kind": trait.kind,
                "name": trait.series.metric,
                "everyone": trait.everyone,
                "responders": trait.responders,
                **interval("difference", trait.difference),
                "verdict": trait.verdict,
            }
            for trait in report.responders
        ],
        "grain": report.grain,
        "trend": [_period(period) for period in report.trend],
        "largest_misses": report.misses.head(LISTED_MISSES).drop("day").to_dicts(),
    }


def as_text(report: NpsReport) -> None:
    if scores := nps_wording.named_scores(report):
        show(nps_wording.nps_in_short(report))
        rows = [
            (
                name,
                wording.nps_value(s),
                wording.nps_interval(s),
                f"{s.n:,}",
                *(f"{share:.0%}" for share in s.groups.values()),
            )
            for name, s in scores.items()
        ]
        print_table(["", ">NPS", ">95% interval", ">n", ">0-6", ">7-8", ">9-10"], rows)
    notes = [nps_wording.gap_in_words(report), nps_wording.responders_in_words(report)]
    if report.predicted.n and report.survey.n:
        notes.append(nps_wording.calibration_in_words(report))
    for note in filter(None, notes):
        show(note)
    if not report.predicted.n:
        show("For predictions, add predicted_nps to metrics under [judge] in chatgauge.toml.")
    if not report.survey.n:
        show("For survey answers: chatgauge import surveys FILE")


def _score(score: Nps) -> Json:
    return {
        "n": score.n,
        "nps": score.nps,
        "low": score.low,
        "high": score.high,
        "shares": [score.shares.get(answer, 0.0) for answer in SCORES],
        **{name.lower(): share for name, share in score.groups.items()},
    }


def _period(period: Period) -> Json:
    scores = {name: {"n": e.n, **interval("nps", e)} for name, e in period.scores.items()}
    rate = period.response_rate.value
    return {
        "from": period.start,
        "predicted": None,
        "survey": None,
        **scores,
        "response_rate": rate,
    }
