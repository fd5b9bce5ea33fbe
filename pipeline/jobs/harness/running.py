"""Asks a plan's questions, and keeps the answers apart from production's ratings."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict, replace
from typing import Any

from pipeline.jobs.account import Account
from pipeline.jobs.harness.cache import ReplyCache
from pipeline.jobs.harness.plan import Plan, Question, Variant
from pipeline.judge.breaker import Breaker
from pipeline.judge.budget import LimitReached
from pipeline.judge.reply import Ask, Prompt, Reply
from pipeline.judge.scorer import Scorecard
from pipeline.model.harness import HarnessRun, Result, Usage
from pipeline.model.progress import Progress, no_progress
from pipeline.model.settings import JudgeSettings
from pipeline.project import Project
from pipeline.store.harness.runs import clear_results, save_results, save_run
from pipeline.store.runs import finish_run, spend_of_run, start_run

Connect = Callable[[Project, int, JudgeSettings], AbstractAsyncContextManager[Ask]]

# A kill loses at most these, and the cache gives them back for nothing.
RESULTS_PER_WRITE = 200


def run_plan(
    project: Project, plan: Plan, connect: Connect, progress: Progress = no_progress
) -> Account:
    """Hold the run lock from before the plan is made. The account counts answers."""
    run_id = start_run(project.store, "harness")
    asking = _Asking(project, plan, run_id, connect, progress)
    try:
        asyncio.run(asking.ask_all())
    finally:
        asking.save()
    account = asking.account
    account.spend = spend_of_run(project.store, run_id)
    finish_run(project.store, run_id, asdict(account))
    return account


class _Asking:
    def __init__(
        self, project: Project, plan: Plan, run_id: int, connect: Connect, progress: Progress
    ) -> None:
        self._project, self._plan, self._run_id = project, plan, run_id
        self._connect, self._progress = connect, progress
        self._cache = ReplyCache(project.store)
        self._unsaved: list[Result] = []
        self._total = plan.answers
        self._replies, self._breaker = 0, Breaker()
        self.account = Account(pending=self._total)

    async def ask_all(self) -> None:
        project, plan = self._project, self._plan
        by_judge: dict[JudgeSettings, list[Variant]] = defaultdict(list)
        for variant in plan.variants:
            by_judge[variant.judge].append(variant)
        for judge in by_judge:
            # A missing key must show before anything is paid for, or the last results cleared.
            async with self._connect(project, self._run_id, judge):
                pass
        run = HarnessRun(self._run_id, tuple(v.summary for v in plan.variants), plan.held_out)
        with project.store.write() as connection:
            clear_results(connection, plan.goldset)
            save_run(connection, plan.goldset, run)
        # One after another: each connection reads the day's spending only when it opens.
        for judge, variants in by_judge.items():
            async with self._connect(project, self._run_id, judge) as ask:
                questions = plan.questions(variants)
                workers = (self._work(ask, questions) for _ in range(judge.concurrency))
                await asyncio.gather(*workers)
        with project.store.write() as connection:
            save_run(connection, plan.goldset, replace(run, stopped=self._stopped))

    def save(self) -> None:
        save_results(self._project.store, self._plan.goldset, self._unsaved)
        self._unsaved = []

    @property
    def _stopped(self) -> str | None:
        return self.account.fault or self.account.limit_reached

    async def _work(self, ask: Ask, questions: Iterator[Question]) -> None:
        async def unless_stopped(prompt: Prompt, schema: dict[str, Any]) -> Reply:
            if self._stopped:
                raise LimitReached
            reply = await ask(prompt, schema)
            self._replies += reply.fault is None
            return reply

        # After a stop it goes on through the cache, so that a report never loses what was paid for.
        for question in questions:
            replies_before = self._replies
            try:
                card, usage = await self._cache.score(unless_stopped, question)
            except LimitReached as limit:
                if not self._stopped:
                    self.account.limit_reached = str(limit)
                continue
            if self._breaker.must_stop(card.fault, self._replies > replies_before) and card.fault:
                why = f"{question.variant.summary.name}: {card.fault.reason}"
                self.account.fault = self.account.fault or why
            else:
                self._keep(question, card, usage)

    def _keep(self, question: Question, card: Scorecard, usage: Usage) -> None:
        share, why_not = usage.shared_by(len(question.labelled)), card.fault and card.fault.reason
        for metric in question.labelled:
            answer = card.answers.get(metric)
            self._unsaved.append(
                Result(
                    question.variant.summary.name,
                    question.conversation.id,
                    metric,
                    answer.value if answer else None,
                    answer.confidence if answer else None,
                    answer.reasoning if answer else str(why_not),
                    share,
                )
            )
            self.account.pending -= 1
            self.account.judged += answer is not None
            self.account.failed += answer is None
        self._progress("Asking", self._total - self.account.pending, self._total)
        if len(self._unsaved) >= RESULTS_PER_WRITE:
            self.save()
