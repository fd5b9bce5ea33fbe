"""Who has which cases to do, and whether a study may close."""

from collections import defaultdict
from dataclasses import dataclass

from pipeline.model.study import Case, Evaluation, Evaluator, Study
from pipeline.studies.evidence import as_text, gaps
from pipeline.studies.names import NameRemover

SECOND_OPINION = "second"  # the one item that the owner can waive
MOST_LISTED = 8

_ITEMS = {
    "scores": "Both score sets for every prompt",
    "reasons": "A reason for every preference",
    "quotes": "Every critical error quoted",
    "hidden": "Identities still hidden",
    "attested": "Each evaluator attests to using only the supplied facts and policy",
    "marks": "Incomplete and ambiguous cases marked",
    "rows": "No row missing",
    SECOND_OPINION: "A second evaluator has had the cases that need one",
}


@dataclass(frozen=True)
class Check:
    item: str
    title: str
    lacking: str  # empty if it holds

    @property
    def holds(self) -> bool:
        return not self.lacking


def for_second_opinion(study: Study) -> list[Case]:
    if study.design.second == "all":
        return study.readable
    first = study.counted[0].evaluations if study.counted else {}
    return [c for c in study.readable if c.number in first and first[c.number].is_flagged]


def assigned(study: Study, name: str) -> list[Case]:
    """All for the first to join. For anyone later: those that need a second opinion, and those
    that they have already begun."""
    evaluator = study.evaluator(name)
    if not study.counted or evaluator is study.counted[0]:
        return study.readable
    numbers = {case.number for case in for_second_opinion(study)}
    numbers.update(evaluator.evaluations if evaluator else ())
    return [case for case in study.readable if case.number in numbers]


def unfinished(study: Study, evaluator: Evaluator) -> list[Case]:
    return [
        case
        for case in assigned(study, evaluator.name)
        if gaps(study.design, case, evaluator.evaluations.get(case.number, Evaluation()))
    ]


def checklist(study: Study, names: NameRemover) -> list[Check]:
    """It names cases and people, and nothing of what anyone answered."""
    lacking = defaultdict[str, list[str]](list)
    for evaluator in study.counted:
        for item, numbers in _lacking_from(study, evaluator).items():
            # Which cases have a critical error is not for a second evaluator to know.
            which = f"{len(numbers):,} to mend" if item == "quotes" else _cases(numbers)
            lacking[item].append(f"{evaluator.name}: {which}.")
        if evaluator.attested_at is None and assigned(study, evaluator.name):
            for item in ("attested", "marks"):
                lacking[item].append(f"{evaluator.name} has not handed in.")
    if not study.counted:
        for item in _ITEMS.keys() - {"hidden", SECOND_OPINION}:
            lacking[item].append("Nobody has started.")
    if not (study.readable or study.closed_at):
        lacking["rows"].append("The text of every case has been erased.")
    if named := [case.number for case in study.cases if _has_a_name(case, names)]:
        lacking["hidden"].append(f"A name shows in {_cases(named)}. Run chatgauge remask.")
    if len(study.counted) < 2 and (waiting := len(for_second_opinion(study))):
        lacking[SECOND_OPINION].append(f"Cases waiting for one: {waiting:,}.")
    return [Check(item, title, " ".join(lacking[item])) for item, title in _ITEMS.items()]


def _lacking_from(study: Study, evaluator: Evaluator) -> dict[str, list[int]]:
    numbers = defaultdict[str, list[int]](list)
    for case in assigned(study, evaluator.name):
        if case.number not in evaluator.evaluations:
            numbers["rows"].append(case.number)
        for item in gaps(study.design, case, evaluator.evaluations.get(case.number, Evaluation())):
            numbers[item].append(case.number)
    return numbers


def _has_a_name(case: Case, names: NameRemover) -> bool:
    return any(
        map(names.finds, [case.facts, *map(as_text, [case.context, *case.responses.values()])])
    )


def _cases(numbers: list[int]) -> str:
    if len(numbers) > MOST_LISTED:
        return f"{len(numbers):,} cases"
    return f"case{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
