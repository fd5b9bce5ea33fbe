"""Gives the demo one finished study and one to try. No model and no person takes part."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

from pipeline.jobs.studies.closing import decide
from pipeline.jobs.studies.creating import freeze, prepare_design
from pipeline.jobs.studies.request import Request
from pipeline.model.study import (
    USUAL_PROMPTS,
    Case,
    CaseKey,
    CriticalError,
    Evaluation,
    Evaluator,
    JudgeVerdict,
)
from pipeline.project import Project
from pipeline.sample.dice import Dice
from pipeline.sample.scenario import Scenario
from pipeline.sample.studies import POLICY, Planted, simulate_opinion, simulate_pairs
from pipeline.store.studies import records as stored
from pipeline.studies.evidence import as_text
from pipeline.studies.rubric import RUBRIC

FINISHED, TO_TRY = "support-replies", "try-it-yourself"
PROMPTS_TO_TRY = 8


def seed_demo_studies(project: Project, scenario: Scenario) -> None:
    with project.store.read() as connection:
        if stored.list_studies(connection):
            return
    dice = Dice(scenario.seed)
    start = datetime.combine(scenario.rollout_day + timedelta(scenario.days // 10), time(9), UTC)
    planted = simulate_pairs(scenario, dice, USUAL_PROMPTS)
    _freeze(project, scenario, FINISHED, planted, start)
    _evaluate(project, {one.pair.reference: one for one in planted}, dice, start)
    reason = "People preferred it, and found fewer critical errors in its replies."
    decide(project, FINISHED, scenario.new_model, reason, "Simulated owner", start + timedelta(1))
    others = simulate_pairs(scenario, dice, PROMPTS_TO_TRY, skip=USUAL_PROMPTS)
    _freeze(project, scenario, TO_TRY, others, datetime.combine(scenario.last_day, time(17), UTC))


def _freeze(
    project: Project, scenario: Scenario, name: str, planted: list[Planted], at: datetime
) -> None:
    sides = scenario.old_model, scenario.new_model
    request = Request(
        name=name, sides=sides, policy=POLICY, second="all" if name == FINISHED else "flagged"
    )
    design, sealed = prepare_design(project, request)
    freeze(
        project,
        replace(design, frozen_at=at, is_simulated=True),
        replace(sealed, prompts_from="the simulation", replies_from="the simulation"),
        [one.pair for one in planted],
    )


def _evaluate(project: Project, planted: dict[str, Planted], dice: Dice, start: datetime) -> None:
    with project.store.write() as connection:
        cases = stored.read_study(connection, FINISHED).cases
        keys = stored.read_keys(connection, FINISHED)
        # In the order of the input: the cases' own hangs on the project's key.
        cases.sort(key=lambda case: int(keys[case.number].reference))

        def opinions() -> dict[int, Evaluation]:
            return {
                c.number: _evaluation(c, keys[c.number], planted[keys[c.number].reference], dice)
                for c in cases
            }

        for number in (1, 2):
            name, at = f"Simulated evaluator {number}", start + timedelta(hours=2 * number)
            evaluator = Evaluator(name=name, joined_at=at, attested_at=at + timedelta(hours=1))
            stored.save_evaluator(connection, FINISHED, evaluator)
            stored.save_evaluations(connection, FINISHED, name, opinions())
        verdicts = [
            JudgeVerdict("simulated-judge", n, is_swapped, replace(e, errors={}, seconds=0), 0.0)
            for is_swapped in (False, True)
            for n, e in opinions().items()
        ]
        stored.save_verdicts(connection, FINISHED, verdicts)
        stored.update_study(connection, FINISHED, closed_at=start + timedelta(hours=6))


def _evaluation(case: Case, key: CaseKey, planted: Planted, dice: Dice) -> Evaluation:
    opinion = simulate_opinion(planted, [dimension.name for dimension in RUBRIC], dice)
    return Evaluation(
        scores=dict(zip(key.labels, opinion.scores, strict=True)),
        preference="tie" if opinion.side is None else key.labels[opinion.side],
        reason=opinion.reason,
        confidence=opinion.confidence,
        errors={
            label: CriticalError(as_text(case.responses[label]), "R1")
            for label, kind in zip(key.labels, planted.kinds, strict=True)
            if kind == "invented" and dice.chance(0.9)
        },
        seconds=dice.between(45, 150),
    )
