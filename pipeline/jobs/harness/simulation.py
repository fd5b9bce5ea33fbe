"""Fills the demo's Harness page: the real harness, with a simulated judge in the server's place."""

from __future__ import annotations

import json
from contextlib import nullcontext
from datetime import date, timedelta
from functools import partial
from typing import Any

from pipeline.jobs.harness.freeze import freeze
from pipeline.jobs.harness.plan import make_plan
from pipeline.jobs.harness.running import run_plan
from pipeline.judge.reply import Prompt, Reply
from pipeline.judge.transcript import as_json, transcript_of
from pipeline.model.metric import Metric
from pipeline.model.progress import Progress
from pipeline.model.settings import JudgeSettings
from pipeline.model.variants import VariantSettings
from pipeline.project import Project
from pipeline.sample.dice import Dice
from pipeline.store.harness.goldsets import read_goldsets, read_labels, read_texts
from pipeline.store.ratings import read_ratings

GOLDSET = "simulated"
DAYS = 14
VARIANTS = {
    "large model": VariantSettings(model="simulated-large", mode="consolidated"),
    "small model": VariantSettings(model="simulated-small", mode="consolidated"),
}
_SLIPS: dict[str | None, float] = {"simulated-large": 0.08, "simulated-small": 0.3}
_NO_REASON = "Nothing in the conversation points another way."


def simulate_harness(project: Project, last_day: date, progress: Progress) -> None:
    with project.store.read() as connection:
        if GOLDSET in read_goldsets(connection):
            return
    freeze(project, GOLDSET, last_day - timedelta(DAYS - 1))
    judge = _SimulatedJudge(project)
    with project.only_run():
        plan = make_plan(project, GOLDSET, VARIANTS)
        run_plan(project, plan, lambda _, __, own: nullcontext(partial(judge.ask, own)), progress)


class _SimulatedJudge:
    """It repeats the demo's verdicts, but now and then slips by one value, and is less sure."""

    def __init__(self, project: Project) -> None:
        self._metrics = project.metrics
        with project.store.read() as connection:
            texts, labels = read_texts(connection, GOLDSET), read_labels(connection, GOLDSET)
            verdicts = read_ratings(connection, texts, "judge")
        self._ids = {as_json(transcript_of(text.messages)): id_ for id_, text in texts.items()}
        self._known = {(x.conversation_id, x.metric): (x.value, _NO_REASON) for x in labels} | {
            (r.conversation_id, r.metric): (r.value or r.status, r.reason or "") for r in verdicts
        }

    async def ask(self, judge: JudgeSettings, prompt: Prompt, schema: dict[str, Any]) -> Reply:
        sent, _ = json.JSONDecoder().raw_decode(prompt[-1]["content"])
        id_ = self._ids[as_json(sent["conversation"])]
        dice, slips = Dice(f"{judge.model} {id_}"), _SLIPS[judge.model]
        answers = {
            n: self._answer(id_, self._metrics[n], slips, dice) for n in schema["properties"]
        }
        return Reply(json.dumps(answers), tokens=None)

    def _answer(self, id_: str, metric: Metric, slips: float, dice: Dice) -> dict[str, Any]:
        value, reason = self._known.get((id_, metric.name), (metric.values[-1], _NO_REASON))
        tenths = dice.between(7, 10)
        if value in metric.values and dice.chance(slips):
            at = metric.values.index(value)
            other = dice.pick([i for i in (at - 1, at + 1) if 0 <= i < len(metric.values)])
            value, tenths = metric.values[other], dice.between(5, 9)
            reason = (
                "The replies were polite and sounded sure of themselves."
                if other > at
                else "The user had to work harder than they should have."
            )
        return {"reasoning": f"Simulated: {reason}", "verdict": value, "confidence": tenths / 10}
