from pipeline.analysis.nps import Nps
from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json
from pipeline.reports import wording
from pipeline.reports.nps import NpsReport


def as_json(report: NpsReport) -> Json:
    return {
        "predicted": _score(report.predicted),
        "survey": _score(report.survey),
        "paired": {
            "n": report.paired_survey.n,
            "predicted_nps": report.paired_predicted.nps,
            "survey_nps": report.paired_survey.nps,
        },
    }


def as_text(report: NpsReport) -> None:
    scores = {
        "Predicted, all traffic": report.predicted,
        "Survey": report.survey,
        "Predicted, where both exist": report.paired_predicted,
        "Survey, where both exist": report.paired_survey,
    }
    rows = [
        (name, wording.nps_value(s), wording.nps_interval(s), f"{s.n:,}")
        for name, s in scores.items()
        if s.n
    ]
    if rows:
        print_table(["", ">NPS", ">95% interval", ">n"], rows)
    if not report.predicted.n:
        show("For predictions, add predicted_nps to metrics under [judge] in chatgauge.toml.")
    if not report.survey.n:
        show("For survey answers: chatgauge import surveys FILE")


def _score(score: Nps) -> Json:
    return {"n": score.n, "nps": score.nps, "low": score.low, "high": score.high}
