"""What the local judge has learned, metric by metric, and whether it abstains."""

from dataclasses import dataclass

from pipeline.model.filters import Filters
from pipeline.model.local_judge import FEWEST_RATINGS, Finding
from pipeline.model.metric import Metric, title_of
from pipeline.reports.view import View
from pipeline.store.local_judge import read_findings
from pipeline.warehouse.queries.local_scores import local_counts


@dataclass(frozen=True)
class LocalMetric:
    metric: Metric
    finding: Finding
    scored: int  # conversations

    @property
    def in_words(self) -> str:
        finding, alone = self.finding, self.finding.alone
        if alone is None:
            most = max(finding.from_people, finding.from_judge)
            return f"Abstains: it needs {FEWEST_RATINGS} rated conversations, and has {most}."
        whom = {"people": "people's ratings", "judge": "the judge's verdicts"}[finding.imitates]
        if finding.speaks:
            both = " Where the judge gave a verdict, it reads that too." * finding.calibrates
            return f"Predicts {whom} better than a constant guess.{both}"
        if finding.calibrates:
            return "Abstains alone, but brings the judge's verdicts closer to people."
        return f"Abstains: it does not predict {whom} clearly better than a constant guess."


def local_judge_report(view: View, filters: Filters) -> list[LocalMetric]:
    with view.project.store.read() as connection:
        findings = read_findings(connection)
    counts, found = local_counts(view.warehouse, filters), []
    for finding in findings:
        if metric := view.project.metrics.get(finding.metric):
            found.append(LocalMetric(metric, finding, counts.get(metric.name, 0)))
    return found


def local_judge_in_short(found: list[LocalMetric]) -> str:
    if not found:
        return (
            f"The local judge starts once {FEWEST_RATINGS} conversations have a label or a verdict "
            "on one metric."
        )
    speaking = sum(one.finding.speaks or one.finding.calibrates for one in found)
    if not speaking:
        return "The local judge cannot predict any metric yet. More labels may change that."
    if len(found) == 1:
        return f"The local judge scores {title_of(found[0].metric.name)}, at no cost."
    return f"The local judge scores {speaking} of {len(found)} rated metrics, at no cost."


def skill_table(found: list[LocalMetric]) -> tuple[list[str], list[list[str]]]:
    """A heading that starts with > is of a column of numbers."""
    rows = []
    for one in found:
        skill = one.finding.alone
        figures = ["–"] * 4
        if skill:
            figures = [
                f"{skill.n:,}",
                "–" if skill.spearman is None else f"{skill.spearman:.2f}",
                f"{skill.exact:.0%} ({skill.constant_exact:.0%})",
                f"{skill.error:.2f} ({skill.constant_error:.2f})",
            ]
        rows.append([title_of(one.metric.name), one.in_words, *figures, f"{one.scored:,}"])
    numbers = ["Tested on", "Rank correlation", "Same answer", "Error", "Scored"]
    return ["Metric", "The local judge", *(f">{heading}" for heading in numbers)], rows
