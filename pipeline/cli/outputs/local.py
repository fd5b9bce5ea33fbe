from dataclasses import asdict

from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json
from pipeline.reports.local_judge import LocalMetric, local_judge_in_short, skill_table


def as_json(found: list[LocalMetric]) -> list[Json]:
    return [
        {**asdict(one.finding), "speaks": one.finding.speaks, "scored": one.scored} for one in found
    ]


def as_text(found: list[LocalMetric]) -> None:
    show(local_judge_in_short(found))
    if found:
        print_table(*skill_table(found))
        show("The figures are cross-validated. Those in brackets are of a constant guess.")
