"""Has the LLM score the queue, saving each conversation's verdicts as they arrive."""

import asyncio
from collections.abc import Iterator

import polars as pl

from pipeline.jobs.account import Account
from pipeline.jobs.calls import metered_calls
from pipeline.jobs.verdicts import Task, open_tasks, register_configured_judge, save_verdicts
from pipeline.judge.budget import LimitReached
from pipeline.judge.client import Ask
from pipeline.judge.reply import Fault
from pipeline.judge.scorer import score
from pipeline.model.errors import ChatgaugeError
from pipeline.model.progress import Progress
from pipeline.project import Project

# When the server turns down this many conversations in a row, the fault is not in them.
REFUSED_IN_A_ROW = 40


class Judging:
    def __init__(self, project: Project, run_id: int, account: Account, progress: Progress) -> None:
        self._project = project
        self._version = str(project.judge_version)
        self._model = str(project.settings.judge.model)
        self._run_id = run_id
        self._account = account
        self._progress = progress
        self._refused_in_a_row = 0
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
            if card.fault and self._is_fatal(card.fault, account.judged > judged_before):
                self._stop(card.fault.reason)
                return
            save_verdicts(self._project, task, card, self._model, self._version)
            account.pending -= 1
            account.judged += card.fault is None
            account.failed += card.fault is not None
            refused = card.fault is not None and card.fault.remedy in ("busy", "give_up")
            self._refused_in_a_row = self._refused_in_a_row + 1 if refused else 0

    def _is_fatal(self, fault: Fault, others_got_through: bool) -> bool:
        """Such a fault is no verdict on the conversation, which stays pending."""
        if fault.remedy == "unreachable":
            return not others_got_through
        return fault.remedy == "stop" or self._refused_in_a_row >= REFUSED_IN_A_ROW

    def _stop(self, reason: str) -> None:
        self._account.fault = self._account.fault or f"The judge stopped. {reason}."
