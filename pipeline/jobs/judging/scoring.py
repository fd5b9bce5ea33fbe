"""Has the LLM score the queue, saving each conversation's verdicts as they arrive."""

import asyncio
from collections.abc import Iterator

import polars as pl

from pipeline.jobs.account import Account
from pipeline.jobs.judging.calls import metered_calls
from pipeline.jobs.judging.verdicts import (
    Task,
    open_tasks,
    register_configured_judge,
    save_verdicts,
)
from pipeline.judge.breaker import Breaker
from pipeline.judge.budget import LimitReached
from pipeline.judge.reply import Ask
from pipeline.judge.scorer import score
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress
from pipeline.project import Project


class Judging:
    def __init__(self, project: Project, run_id: int, account: Account, progress: Progress) -> None:
        self._project = project
        self._version = str(project.judge_version)
        self._model = str(project.settings.judge.model)
        self._run_id = run_id
        self._account = account
        self._progress = progress
        self._breaker = Breaker()
        self._total = 0

    def judge(self, queue: pl.DataFrame) -> None:
        self._total = self._account.pending = queue.height
        try:
            asyncio.run(self._judge_all(open_tasks(self._project, queue)))
        except ChatgaugeError as error:
            self._stop(str(error))
        if not self._account.fault and not self._account.limit_reached:
            self._account.pending = 0

    async def _judge_all(self, tasks: Iterator[Task]) -> None:
        async with metered_calls(self._project, self._run_id) as ask:
            register_configured_judge(self._project)
            workers = range(self._project.settings.judge.concurrency)
            await asyncio.gather(*(self._work(ask, tasks) for _ in workers))

    async def _work(self, ask: Ask, tasks: Iterator[Task]) -> None:
        account = self._account
        for task in tasks:
            if account.fault or account.limit_reached:
                return
            self._progress("Judging", self._total - account.pending, self._total)
            judged_before = account.judged
            try:
                card = await score(ask, task.rubric, task.messages)
            except LimitReached as limit:
                account.limit_reached = str(limit)
                return
            if self._breaker.must_stop(card.fault, account.judged > judged_before) and card.fault:
                self._stop(card.fault.reason)
                return
            save_verdicts(self._project, task, card, self._model, self._version)
            account.pending -= 1
            account.judged += card.fault is None
            account.failed += card.fault is not None

    def _stop(self, reason: str) -> None:
        self._account.fault = self._account.fault or f"The judge stopped. {reason}."
