"""A harness report in words and table rows, the same in the terminal and on the page."""

from collections import Counter
from collections.abc import Iterable

from pipeline.analysis.agreement import FEWEST_FOR_A_VERDICT
from pipeline.analysis.harness import Interval
from pipeline.model.harness import Usage
from pipeline.model.metric import title_of
from pipeline.reports.harness.report import Coverage, HarnessReport, Score
from pipeline.store.runs import dollars

# A heading that starts with ">" is of a column of numbers.
Table = tuple[list[str], list[list[str]]]

_MODES = {"per_metric": "one call per metric", "consolidated": "one call for all metrics"}
_VERDICTS = {"higher": "better", "lower": "worse", "unclear": "unclear"}


def headline(report: HarnessReport) -> str:
    first, *others = (variant.name for variant in report.variants)
    if not any(score.n for score in report.scores):
        return "There are no answers to compare with people's labels yet."
    if not others:
        right = sum(score.exact.value * score.n for score in report.scores if score.exact)
        n = sum(score.n for score in report.scores)
        return f"“{first}” gives the same answer as people on {right / n:.0%} of {n:,} labels."
    sentences = []
    for variant in others:
        clauses = [
            f"{how} often than “{first}” on {_listed(metrics)}"
            for verdict, how in (("higher", "more"), ("lower", "less"))
            if (
                metrics := [
                    d.metric
                    for d in report.differences
                    if (d.variant, d.verdict) == (variant, verdict)
                ]
            )
        ]
        if clauses:
            sentences.append(f"“{variant}” agrees with people {', and '.join(clauses)}.")
    unclear = f"No variant clearly agrees with people more or less often than “{first}”."
    return " ".join(sentences) or unclear


def scope(report: HarnessReport) -> str:
    goldset = report.goldset
    held_out = f" {report.held_out:,} are left out for every variant, because one saw them as"
    return (
        f"Goldset “{goldset.name}”: {goldset.conversations:,} conversations with "
        f"{goldset.labels:,} labels, frozen on {goldset.frozen_at:%b %d, %Y}."
        f"{f'{held_out} exemplars.' if report.held_out else ''} Ranges are 95% intervals."
    )


def gaps(report: HarnessReport) -> list[str]:
    """What is missing from the figures, and why."""
    lines = []
    if pending := sum(score.coverage.pending for score in report.scores):
        total = sum(score.coverage.total for score in report.scores)
        why = f"stopped short: {report.stopped}" if report.stopped else "has not finished"
        lines.append(f"{pending:,} of {total:,} answers are pending. The run {why}.")
    return lines + [f"Failed on {n:,}, left out: {why}." for why, n in report.failures.items()]


def shortfalls(
    report: HarnessReport, min_kappa: float | None, min_exact: float | None, variant: str | None
) -> list[str]:
    """Why the report does not pass. What was not measured does not pass."""
    found = []
    for score in report.scores:
        if variant not in (None, score.variant):
            continue
        where, coverage = f"{score.variant}, {score.metric}", score.coverage
        if coverage.answered < coverage.total:
            found.append(f"{where}: incomplete, {_coverage(coverage)}")
        checks = ("kappa", score.weighted_kappa, min_kappa), ("exact", score.exact, min_exact)
        for name, measured, least in checks:
            if least is not None and measured is None:
                found.append(f"{where}: {name} cannot be measured")
            elif least is not None and measured and measured.value < least:
                found.append(f"{where}: {name} is {measured.value:.3f}, under {least:g}")
    return found


def variants_table(report: HarnessReport) -> Table:
    rows = [
        [v.name, v.model, ", ".join([_MODES[v.mode], *v.changes]), *usage(report.usage[v.name])]
        for v in report.variants
    ]
    return ["Variant", "Model", "Set-up", ">Calls", ">Tokens in", ">Tokens out", ">Cost"], rows


def agreement_table(report: HarnessReport) -> Table:
    rows = [
        [
            title_of(s.metric),
            s.variant,
            _coverage(s.coverage),
            f"{s.n:,}{' (too few)' * (s.n < FEWEST_FOR_A_VERDICT)}",
            interval(s.exact, ".0%"),
            interval(s.weighted_kappa, ".2f"),
            f"{s.usage.input_tokens + s.usage.output_tokens:,.0f}",
            cost(s.usage),
        ]
        for s in report.scores
    ]
    figures = [">Answered", ">Labels", ">Same answer", ">Weighted kappa", ">Tokens", ">Cost"]
    return ["Metric", "Variant", *figures], rows


def differences_table(report: HarnessReport) -> Table:
    flips = Counter((flip.metric, flip.variant, flip.change) for flip in report.flips)
    rows = [
        [
            title_of(d.metric),
            d.variant,
            _VERDICTS[d.verdict],
            interval(d.exact, "+.1f", times=100),
            interval(d.weighted_kappa, "+.2f"),
            *(f"{flips[d.metric, d.variant, change]:,}" for change in ("fixed", "broke")),
        ]
        for d in report.differences
    ]
    figures = [">Same answer, points", ">Weighted kappa", ">Fixed", ">Broke"]
    return ["Metric", "Variant", "Verdict", *figures], rows


def confidence_table(scores: Iterable[Score]) -> Table:
    rows = [
        [
            title_of(s.metric),
            s.variant,
            interval(s.auroc, ".2f"),
            "; ".join(
                f"{b.confidence:.0%} → {b.exact.value:.0%} ({b.n:,})" for b in s.by_confidence
            ),
        ]
        for s in scores
    ]
    return ["Metric", "Variant", ">AUROC", "Confidence → right (labels)"], rows


def confidence_in_words(score: Score) -> str:
    auroc = score.auroc
    if score.n < FEWEST_FOR_A_VERDICT or auroc is None or auroc.low is None or auroc.high is None:
        return "Too few to tell"
    return "Yes" if auroc.low > 0.5 else "No" if auroc.high < 0.6 else "Unclear"


def interval(one: Interval | None, form: str, times: int = 1) -> str:
    if one is None:
        return "–"
    value = format(one.value * times, form)
    if one.low is None or one.high is None:
        return value
    return f"{value} ({one.low * times:{form}} to {one.high * times:{form}})"


def usage(used: Usage) -> list[str]:
    return [*(f"{n:,.0f}" for n in (used.calls, used.input_tokens, used.output_tokens)), cost(used)]


def cost(used: Usage) -> str:
    return "unknown" if used.usd is None else dollars(used.usd)


def _coverage(coverage: Coverage) -> str:
    missing = {"failed": coverage.failed, "pending": coverage.pending}
    answered = f"{coverage.answered:,} of {coverage.total:,}"
    return ", ".join([answered, *(f"{n:,} {what}" for what, n in missing.items() if n)])


def _listed(metrics: list[str]) -> str:
    *most, last = map(title_of, metrics)
    return f"{', '.join(most)} and {last}" if most else last
