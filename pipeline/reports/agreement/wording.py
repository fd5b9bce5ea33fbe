"""A judge's agreement with people, in words."""

from pipeline.analysis.agreement import FEWEST_FOR_A_VERDICT, Agreement
from pipeline.analysis.estimates import FEWEST_TO_TELL
from pipeline.model.metric import Metric
from pipeline.model.series import Series
from pipeline.reports.agreement.report import Judge, JudgeAgreement
from pipeline.reports.wording import TOO_FEW, statistic

_SENTENCES = {
    "trust": "Trust it: the judge agrees well with people.",
    "trends": "Trust the judge's trends, not single verdicts: it agrees fairly well with people.",
    "poor": "Time to recalibrate: the judge agrees poorly with people, so do not rely on it.",
    "unclear_metric": "Time to reword the metric: people agree poorly with the judge, and with "
    "each other too.",
    "no_variety": "All the answers are the same, so agreement cannot be told from chance: label "
    "some conversations that went differently.",
}


def trust_in_words(result: JudgeAgreement) -> str:
    trust = result.trust
    if fall := trust.fall:
        what = "labels given" if fall.of_labelling else "conversations"
        return (
            f"Time to recalibrate: agreement fell from {fall.before:.2f} to {fall.after:.2f} on "
            f"{what} since {fall.since:%b %d}."
        )
    if trust.finding != "more_labels":
        return _SENTENCES[trust.finding]
    more = f"{trust.more_labels:,} more conversation{'s' * (trust.more_labels != 1)}"
    if result.statistics.n < FEWEST_FOR_A_VERDICT:
        return f"Too few labels to tell: label at least {more}."
    return f"Not yet clear whether to trust it: label about {more}."


def trust_details(result: JudgeAgreement) -> list[str]:
    """What a reader should know beside the one sentence."""
    s, said = result.statistics, []
    is_clear = s.n >= FEWEST_FOR_A_VERDICT and (s.bias_low or 0) * (s.bias_high or 0) > 0
    if is_clear and s.bias:
        size = scale_of(result.metric).format_change(abs(s.bias)).lstrip("+")
        said.append(f"It scores {size} {'higher' if s.bias > 0 else 'lower'} than people.")
    if fairest := result.of_fairest:
        said.append(
            f"The advice rests on the {fairest.n:,} labels that were picked most fairly, where "
            f"kappa is {statistic(fairest.weighted_kappa)} ({kappa_interval(fairest)}): "
            "hard cases and corrections understate agreement."
        )
    if newest := result.of_newest:
        said.append(
            f"With its newest exemplars, kappa is {statistic(newest.weighted_kappa)} "
            f"({kappa_interval(newest)}) on {newest.n:,} labels."
        )
    if result.trust.finding in ("fell", "poor"):
        said.append("Read the largest misses, then refresh the exemplars or reword the metric.")
    return said


def caveats_in_words(result: JudgeAgreement) -> list[str]:
    c = result.caveats
    counts = {
        "Labels left out because the judge had them as exemplars": c.exemplars_left_out,
        "Labels left out because only one side found that it applies": c.not_applicable_left_out,
        "Corrections, made with the verdict in view": c.corrections,
        "Labels given on an earlier text": c.on_earlier_text,
    }
    return [f"{what}: {n:,}." for what, n in counts.items() if n]


def judge_name(judge: Judge) -> str:
    return f"{judge.rater} ({judge.version})"


def kappa_interval(found: Agreement) -> str:
    if found.n < FEWEST_TO_TELL or found.weighted_kappa is None:
        return TOO_FEW
    return f"{statistic(found.kappa_low)} to {statistic(found.kappa_high)}"


def bias_interval(metric: Metric, found: Agreement) -> str:
    if found.n < FEWEST_TO_TELL:
        return TOO_FEW
    change = scale_of(metric).format_change
    return f"{change(found.bias_low, unit=False)} to {change(found.bias_high)}"


def scale_of(metric: Metric) -> Series:
    """For writing the metric's means."""
    return Series(metric.name, "judge", is_rate=metric.kind == "verdict")
