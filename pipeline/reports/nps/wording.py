"""The NPS report, in words."""

from pipeline.analysis.nps import Nps
from pipeline.analysis.nps_calibration import FEWEST_SURVEYS
from pipeline.reports.nps.report import NpsReport
from pipeline.reports.nps.responders import Trait

MOST_NAMED = 3

BOTH = "where both exist"


def nps_in_short(report: NpsReport) -> str:
    gap, survey, predicted = report.gap, report.survey, report.predicted
    if gap is None:
        parts = [
            f"{words} {score.nps:+.0f}"
            for words, score in (
                ("Surveys give an NPS of", survey),
                ("The judge predicts", predicted),
            )
            if score.n
        ]
        return "".join(f"{part}. " for part in parts).strip()
    scores = (
        f"users give {report.paired_survey.nps:+.0f} where it predicts "
        f"{report.paired_predicted.nps:+.0f}"
    )
    if gap.too_few or gap.low is None or gap.high is None:
        return f"Too few surveys to check the judge: {scores}."
    if gap.low <= 0 <= gap.high:
        return f"The judge's NPS is not clearly off: {scores}."
    return f"The judge's NPS is too {'high' if gap.value > 0 else 'low'}: {scores}."


def gap_in_words(report: NpsReport) -> str:
    gap, said = report.gap, []
    if gap and not gap.too_few:
        said.append(
            f"On the {gap.n:,} conversations that have both, predicted minus survey is "
            f"{gap.value:+.0f} ({gap.low:+.0f} to {gap.high:+.0f})."
        )
    if report.exemplars_left_out:
        said.append(
            "Surveys left out of the comparison because the judge had them as exemplars: "
            f"{report.exemplars_left_out:,}."
        )
    return " ".join(said)


def named_scores(report: NpsReport) -> dict[str, Nps]:
    """Those that have an answer."""
    scores = {"Survey": report.survey}
    if report.paired_survey.n < report.survey.n:
        scores[f"Survey, {BOTH}"] = report.paired_survey
    scores |= {
        f"Predicted, {BOTH}": report.paired_predicted,
        "Predicted, all traffic": report.predicted,
        "Calibrated, all traffic": report.calibrated,
    }
    return {name: score for name, score in scores.items() if score.n}


def calibration_in_words(report: NpsReport) -> str:
    if report.calibration is None:
        return f"A calibrated prediction needs {FEWEST_SURVEYS} surveys that have a prediction."
    held = report.calibration.held_out
    advice = (
        "Calibration helps" if held.helps else "Calibration does not help, so do not rely on it"
    )
    return (
        f"{advice}: on {held.n:,} newer surveys that it did not learn from, the distance between "
        f"the shapes goes from {held.raw_distance:.0%} to {held.calibrated_distance:.0%}. Chance "
        f"alone would leave about {held.chance_distance:.0%}."
    )


def responders_in_words(report: NpsReport) -> str:
    rate = report.response_rate
    if rate is None or not report.survey.n:
        return ""
    answered = f"{rate.value:.1%} of conversations have a survey answer."
    if report.survey.n == report.conversations:
        return answered
    clear = [trait for trait in report.responders if trait.verdict != "unclear"]
    if not clear:
        return (
            f"{answered} Responders do not clearly differ in anything measured here, but they "
            "are still not a random sample."
        )
    named = "; ".join(
        f"{trait_title(t)}, {t.series.format(t.responders)} against {t.series.format(t.everyone)}"
        for t in clear[:MOST_NAMED]
    )
    return f"{answered} Responders are not like everyone: {named}."


def trait_title(trait: Trait) -> str:
    if trait.kind == "predicted":
        return f"Predicted {trait.series.metric}"
    return f"Intent “{trait.series.metric}”" if trait.kind == "intent" else trait.series.title
