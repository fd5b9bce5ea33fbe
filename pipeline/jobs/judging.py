"""Has the LLM score the queue, saving each conversation's verdicts as they arrive."""

import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime

from pipeline.jobs.account import Account
from pipeline.jobs.calls import metered_calls
from pipeline.judge.budget import LimitReached
from pipeline.judge.client import Fault
from pipeline.judge.prompt import chat_messages
from pipeline.judge.schema import answer_schema
from pipeline.judge.scorer import Scorecard, Scorer
from pipeline.model.errors import ChatgaugeError
from pipeline.model.metric import NOT_APPLICABLE
from pipeline.model.progress import Progress
from pipeline.model.rating import Rating, Selection
from pipeline.project import Project
from pipeline.store.conversations import read_conversation
from pipeline.store.ratings import read_ratings, register_judge, save_ratings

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

    def judge(self, queue: Iterator[tuple[str, Selection]], total: int) -> None:
        self._total = self._account.pending = total
        try:
            asyncio.run(self._judge_all(queue))
        except ChatgaugeError as error:
            self._stop(str(error))

    async def _judge_all(self, queue: Iterator[tuple[str, Selection]]) -> None:
        store, settings = self._project.store, self._project.settings.judge
        metrics = self._project.judged_metrics
        with store.write() as connection:
            register_judge(connection, self._version, self._model, chat_messages([], metrics))
        async with metered_calls(self._project, self._run_id, answer_schema(metrics)) as ask:
            scorer = Scorer(metrics, ask)
            await asyncio.gather(*(self._work(scorer, queue) for _ in range(settings.concurrency)))

    async def _work(self, scorer: Scorer, queue: Iterator[tuple[str, Selection]]) -> None:
        account = self._account
        for id_, selection in queue:
            if account.fault or account.limit_reached:
                return
            self._progress("Judging", account.judged + account.failed, self._total)
            with self._project.store.read() as connection:
                conversation = read_conversation(connection, id_)
            assert conversation is not None
            judged_before = account.judged
            try:
                card = await scorer.score(conversation.messages)
            except LimitReached as limit:
                account.limit_reached = str(limit)
                return
            if card.fault and self._is_fatal(card.fault, account.judged > judged_before):
                self._stop(card.fault.reason)
                return
            self._save(id_, conversation.revision, selection, card)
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

    def _save(self, id_: str, revision: int, selection: Selection, card: Scorecard) -> None:
        store = self._project.store
        with store.write() as connection:
            earlier = {
                rating.metric: rating
                for rating in read_ratings(connection, [id_], "judge")
                if (rating.judge_version, rating.revision) == (self._version, revision)
            }
            ratings, why_not = [], card.fault.reason if card.fault else None
            for metric in self._project.judged_metrics:
                before, answer = earlier.get(metric.name), card.answers.get(metric.name)
                if before and before.status != "failed":
                    continue  # a retry for another metric must not change this one
                applies = answer is not None and answer.value != NOT_APPLICABLE
                ratings.append(
                    Rating(
                        conversation_id=id_,
                        metric=metric.name,
                        source="judge",
                        rater=self._model,
                        judge_version=self._version,
                        revision=revision,
                        status="scored" if applies else "not_applicable" if answer else "failed",
                        value=answer.value if answer and applies else None,
                        fine_value=answer.fine_value if answer else None,
                        confidence=answer.confidence if answer else None,
                        reason=answer.reasoning if answer else why_not,
                        selection=selection,
                        failed_runs=(before.failed_runs if before else 0) + (answer is None),
                        rated_at=datetime.now(UTC),
                    )
                )
            save_ratings(store, connection, ratings)
