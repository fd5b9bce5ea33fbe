"""Results as words, for the terminal and the dashboard alike."""

from pipeline.analysis.estimates import Estimate, Verdict
from pipeline.analysis.nps import Nps
from pipeline.jobs.account import Account
from pipeline.model.intent import OTHER
from pipeline.model.metric import title_of
from pipeline.model.series import Series
from pipeline.reports.failures import Failures, Way
from pipeline.reports.intents import IntentReport
from pipeline.reports.new_topics import NewTopic

TOO_FEW = "too few to tell"
MOST_NAMED = 4


def rows_account(account: Account) -> list[str]:
    lines = [
        f"Read {account.read:,}: {account.new:,} new, {account.revised:,} revised, "
        f"{account.duplicates:,} already known, {account.rejected:,} rejected."
    ]
    if account.waiting:
        lines.append(
            f"{account.waiting:,} have only details or scores so far. They are kept, and attach "
            "when the file with their messages arrives."
        )
    if account.unmatched:
        lines.append(
            f"{account.unmatched:,} match no conversation yet. They are kept, and attach when it "
            "arrives."
        )
    if account.set_aside:
        kinds = ", ".join(f"{what} ({n:,})" for what, n in account.set_aside.items())
        lines.append(f"Set aside: {kinds}.")
    return lines


def run_account(account: Account) -> list[str]:
    return [*rows_account(account), *judge_account(account)]


def judge_account(account: Account) -> list[str]:
    lines = [
        f"Judged {account.judged:,}, failed {account.failed:,}, pending {account.pending:,}; "
        f"spent {account.spend}.",
    ]
    if account.limit_reached:
        lines.append(f"Today's {account.limit_reached}. Run again tomorrow, or raise it.")
    if account.failed:
        lines.append("The Runs page and chatgauge status say why. Later runs try the failed again.")
    return lines


def interval(series: Series, estimate: Estimate) -> str:
    if estimate.too_few:
        return TOO_FEW
    return f"{series.format(estimate.low)} to {series.format(estimate.high)}"


def change_interval(series: Series, estimate: Estimate) -> str:
    if estimate.too_few:
        return "–"
    return (
        f"{series.format_change(estimate.low, unit=False)} to {series.format_change(estimate.high)}"
    )


def statistic(value: float | None, digits: int = 2) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def nps_value(score: Nps) -> str:
    return "–" if score.nps is None else f"{score.nps:+.1f}"


def nps_interval(score: Nps) -> str:
    return TOO_FEW if score.too_few else f"{score.low:+.0f} to {score.high:+.0f}"


def judgement(series: Series, verdict: Verdict) -> str:
    """Better or worse where the series has a good direction; an outcome of the user's has none."""
    if verdict == "unclear" or series.higher_is_better is None:
        return verdict
    return "better" if (verdict == "higher") == series.higher_is_better else "worse"


def intents_in_short(report: IntentReport) -> str:
    sentences = []
    if report.intents and (worst := report.intents[0]).let_down:
        sentences.append(
            f"The most users are let down in “{worst.intent}”: about {worst.let_down:,} of "
            f"{worst.conversations:,} conversations."
        )
    if growing := [f"“{one.intent}”" for one in report.intents if one.growth_verdict == "higher"]:
        sentences.append(f"Growing: {', '.join(growing[:MOST_NAMED])}.")
    elif report.growth_means:
        sentences.append("No intent is clearly growing.")
    return " ".join(sentences)


def new_topic(topic: NewTopic) -> str:
    in_other = f" {topic.in_other:,} of them are in “{OTHER}”." * bool(topic.in_other)
    return (
        f"{topic.conversations:,} conversations since {topic.since:%b %d} open with "
        f"“{topic.phrase}”, against {topic.before:,} in the weeks before.{in_other}"
    )


def failures_in_short(found: Failures) -> str:
    if not found.verdicts:
        return f"{title_of(found.metric)}: no judged conversation fell short."
    return (
        f"{title_of(found.metric)}: {found.verdicts:,} judged "
        f"conversation{'s' * (found.verdicts != 1)} fell short"
        + f", which makes about {found.conversations:,} in all traffic"
        * (found.conversations > found.verdicts)
        + "."
    )


def way_title(way: Way) -> str:
    if way.is_rest:
        return "Various other reasons"
    return way.flaw or "Reasons like this one"
