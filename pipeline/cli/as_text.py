"""Each report as a person reads it in a terminal."""

from collections.abc import Sequence
from typing import Any

from pipeline.cli.accounts import rejection_lines
from pipeline.cli.output import print_table, show
from pipeline.jobs.account import LISTED_REJECTIONS
from pipeline.model.metric import title_of
from pipeline.reports import wording
from pipeline.reports.agreement import JudgeAgreement
from pipeline.reports.alerts import Alert
from pipeline.reports.compare import Comparison
from pipeline.reports.failures import Failures
from pipeline.reports.intents import IntentReport
from pipeline.reports.new_topics import NewTopic
from pipeline.reports.nps import NpsReport
from pipeline.reports.summary import CELL_STATUSES

LISTED_INTENTS = 10


def status(report: dict[str, Any]) -> None:
    _traffic(report)
    show(f"Judge: {report['judge'] or 'none; set model under [judge] in chatgauge.toml'}.")
    show(f"Spent today {report['spend']['today']}; in all {report['spend']['total']}.")
    _coverage(report["coverage"])
    for reason, count in report["failures"].items():
        show(f"Failed on {count:,}: {reason}")
    if report["unmatched_ratings"]:
        show(f"{report['unmatched_ratings']:,} ratings wait for their conversation.")
    if report["waiting_for_messages"]:
        show(f"{report['waiting_for_messages']:,} conversations have details but no messages yet.")
    if report["runs"]:
        show()
        counts = ["read", "new", "revised", "rejected", "judged", "failed"]
        headings = [
            "Started (UTC)",
            "Command",
            *(f">{title_of(name)}" for name in counts),
            "Result",
        ]
        print_table(headings, (_run_row(run, counts) for run in report["runs"]))
    if report["rejected"]:
        show(f"\nRejected rows: {report['rejected']:,}")
        for line in rejection_lines(
            report["rejected_rows"][:LISTED_REJECTIONS], report["rejected"]
        ):
            show(line)


def summary(report: dict[str, Any]) -> None:
    _traffic(report)
    if not report["conversations"]:
        return
    show()
    rows = [
        (
            figure.series.title,
            figure.series.format(figure.estimate.value),
            wording.interval(figure.series, figure.estimate),
            f"{figure.estimate.n:,}",
            f"{figure.series.format_change(figure.change.value)}, {figure.verdict}"
            if figure.change
            else "",
        )
        for figure in report["metrics"]
    ]
    has_change = any(row[-1] for row in rows)
    print_table(["", ">Mean", ">95% interval", ">n", "From previous period" * has_change], rows)
    _coverage(report["coverage"])
    show()
    largest = list(report["intents"].items())[:LISTED_INTENTS]
    print_table(
        ["Intent", ">Share"], ((i, f"{n / report['conversations']:.1%}") for i, n in largest)
    )


def agreement(results: Sequence[JudgeAgreement]) -> None:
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


def nps(report: NpsReport) -> None:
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


def alerts(found: Sequence[Alert]) -> None:
    if found:
        print_table(
            ["Fired", "Where", "What"],
            ((a.day, wording.alert_place(a), wording.alert_move(a)) for a in found),
        )
    else:
        show("No alerts. A series is watched once it has a week of history.")


def intents(found: tuple[IntentReport, Sequence[NewTopic]]) -> None:
    report, topics = found
    show(wording.intents_in_short(report))
    for topic in topics:
        show(f"New topic: {wording.new_topic(topic)}")
    rows = [
        (
            one.intent,
            f"{one.conversations:,}",
            report.measure.format(one.quality.value if one.quality else None),
            wording.interval(report.measure, one.quality) if one.quality else "",
            "" if one.let_down is None else f"{one.let_down:,}",
        )
        for one in report.intents
    ]
    measure = f">{report.measure.title}"
    print_table(["Intent", ">Conversations", measure, ">95% interval", ">Let down"], rows)


def failures(found: Sequence[Failures]) -> None:
    if not found:
        show("Nothing has been judged. Set model under [judge] in chatgauge.toml.")
    for one in found:
        show(wording.failures_in_short(one))
        for way in one.ways:
            show(f"  {way.share:4.0%} {wording.way_title(way)}: {way.examples[0].reason}")


def comparison(result: Comparison) -> None:
    show(f"A: {result.sides.a}, {result.n_a:,} conversations. B: {result.sides.b}, {result.n_b:,}.")
    show(f"{wording.method_of(result)}\n")
    rows = [
        (
            d.series.title,
            d.series.format(d.a),
            d.series.format(d.b),
            d.series.format_change(d.estimate.value),
            wording.change_interval(d.series, d.estimate),
            f"{d.n_a:,} / {d.n_b:,}",
            f"{d.verdict}. {d.note}" if d.note else d.verdict,
        )
        for d in result.differences
    ]
    print_table(["", ">A", ">B", ">B − A", ">95% interval", ">n", "B is"], rows)


def _traffic(report: dict[str, Any]) -> None:
    if report["conversations"]:
        show(
            f"{report['conversations']:,} conversations from {report['first_day']} to "
            f"{report['last_day']}; {report['flagged']:,} flagged."
        )
    else:
        show("No conversations here. Add some with chatgauge run FILE.")


def _coverage(coverage: dict[str, dict[str, int]]) -> None:
    if coverage:
        show()
        rows = (
            [title_of(name), *(f"{n:,}" for n in cells.values())]
            for name, cells in coverage.items()
        )
        print_table(["Judge's coverage", *(f">{title_of(s)}" for s in CELL_STATUSES)], rows)


def _run_row(run: dict[str, Any], counts: Sequence[str]) -> list[str]:
    account = run["account"] or {}
    result = account.get("fault") or account.get("limit_reached") or "done"
    figures = (f"{account[name]:,}" if account else "" for name in counts)
    return [
        f"{run['started_at']:%Y-%m-%d %H:%M}",
        run["command"],
        *figures,
        result if account else "not finished",
    ]
