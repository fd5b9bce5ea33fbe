"""Saves the results of batches: each line's verdicts, its cost and that it was read, as one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import Connection

from pipeline.jobs.account import Account
from pipeline.jobs.judging.verdicts import Task, write_verdicts
from pipeline.judge.batch_lines import Result, read_result
from pipeline.judge.budget import at_batch_price, cost_usd, guess_tokens
from pipeline.judge.rubric import Rubric
from pipeline.judge.scorer import read_reply
from pipeline.model.metric import Metric
from pipeline.project import Project
from pipeline.store.batches import Outcome, Request, find_requests, read_batches, settle_request
from pipeline.store.conversations import find_stored
from pipeline.store.database import batched
from pipeline.store.runs import record_call

LINES_PER_TRANSACTION = 100

_METRICS = TypeAdapter(tuple[Metric, ...])


class Results:
    def __init__(self, project: Project, run_id: int, account: Account) -> None:
        self._store = project.store
        self._run_id = run_id
        self._account = account
        self._batches = {batch.id: batch for batch in read_batches(project.store)}
        self._rubrics = {
            id_: Rubric(_METRICS.validate_python(one.metrics)) for id_, one in self._batches.items()
        }
        self.batch_ids: set[str] = set()  # of those that a line belonged to

    def save(self, name: str, lines: Iterable[bytes]) -> tuple[int, int]:
        """Return how many lines answered a request of this project, and how many were damaged."""
        counts = Counter[str]()
        for some in batched(filter(bytes.strip, lines), LINES_PER_TRANSACTION):
            results = list(filter(None, map(read_result, some)))
            counts["damaged"] += len(some) - len(results)
            with self._store.write() as connection:
                counts.update(self._save_some(connection, results))
        for kind, words in (
            ("known", "read before"),
            ("foreign", "not asked by this project"),
            ("damaged", "not in the Batch API's result format"),
        ):
            if count := counts[kind]:
                s = "" if count == 1 else "s"
                self._account.notices.append(f"{name}: skipped {count:,} line{s}, {words}.")
        return counts["new"] + counts["known"], counts["damaged"]

    def _save_some(self, connection: Connection, results: list[Result]) -> list[str]:
        requests = find_requests(connection, [result.custom_id for result in results])
        stored = find_stored(connection, [one.conversation_id for one in requests.values()])
        kinds = []
        for result in results:
            if (request := requests.get(result.custom_id)) is None:
                kinds.append("foreign")
                continue
            self.batch_ids.add(request.batch_id)
            outcome = self._settle(connection, request, result, request.conversation_id in stored)
            if outcome:
                settle_request(connection, request.id, outcome)
                requests[request.id] = replace(request, outcome=outcome)
            kinds.append("new" if outcome else "known")
        return kinds

    def _settle(
        self, connection: Connection, request: Request, result: Result, is_stored: bool
    ) -> Outcome | None:
        """None if the result tells nothing new."""
        batch, account = self._batches[request.batch_id], self._account
        reply = result.reply(request.prompt_chars)
        # A wrong key or a spent quota is no verdict on the conversation, which stays pending.
        if reply is None or (reply.fault and reply.fault.remedy == "stop"):
            if reply and reply.fault and not request.outcome:
                account.fault = account.fault or f"Batch {batch.id}: {reply.fault.reason}."
            return None if request.outcome else "not_run"
        rubric = self._rubrics[batch.id].only(request.metrics)
        card = read_reply(reply, rubric, request.messages, is_shortened=request.is_shortened)
        # A request file can be submitted a second time, to mend what failed the first.
        if request.outcome == "judged" or (card.fault and request.outcome not in (None, "not_run")):
            return None
        tokens = reply.tokens or guess_tokens(request.prompt_chars, reply.text)
        cost = at_batch_price(cost_usd(batch.model, tokens))
        # Dated to the day whose limits it was set aside from.
        record_call(connection, self._run_id, tokens.input, tokens.output, cost, batch.created_at)
        if card.fault and not request.is_shortened:
            reason = card.fault.reason.removesuffix(", even shortened")
            card.fault = replace(card.fault, reason=reason)
        if is_stored:
            task = Task(request.conversation_id, request.revision, request.selection, rubric, ())
            write_verdicts(self._store, connection, task, card, batch.model, batch.judge_version)
        if card.fault is None:
            account.judged += 1
            return "judged"
        account.failed += 1
        return "too_long" if card.fault.remedy == "shorten" else "failed"
