"""Turns what is pending into request files, within the day's limits and a file's."""

import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any

from pipeline.jobs.account import Account
from pipeline.jobs.judging.verdicts import open_tasks, register_configured_judge, unasked_queue
from pipeline.judge.batch_lines import MOST_BYTES, MOST_REQUESTS, request_line
from pipeline.judge.budget import Budget, LimitReached, at_batch_price, prompt_bytes, worst_case_usd
from pipeline.judge.client import request_body
from pipeline.judge.scorer import MIN_TRANSCRIPT_CHARS
from pipeline.judge.transcript import MAX_TRANSCRIPT_CHARS, shorten, size_of, transcript_of
from pipeline.model.progress import Progress
from pipeline.project import Project
from pipeline.store.batches import Batch, Request, add_batch, committed_today, too_long_at


@dataclass(frozen=True)
class Draft:
    requests: list[Request]
    file: IO[bytes]


def drafts(project: Project, account: Account, progress: Progress) -> Iterator[Draft]:
    """Newest days first. A draft's file lasts until the next one is asked for."""
    lines = _lines(project, account, progress)
    left_over = next(lines, None)
    while left_over:
        with TemporaryFile() as file:
            requests: list[Request] = []
            rest, left_over = chain([left_over], lines), None
            for request, line in rest:
                is_full = len(requests) == MOST_REQUESTS or file.tell() + len(line) > MOST_BYTES
                if requests and is_full:
                    left_over = request, line
                    break
                requests.append(request)
                file.write(line)
            file.seek(0)
            yield Draft(requests, file)


def record(project: Project, draft: Draft, **fields: Any) -> Batch:
    """Before the draft leaves, so that no request can be out without the store knowing."""
    new = Batch(
        id=secrets.token_hex(4),
        created_at=datetime.now(UTC),
        judge_version=str(project.judge_version),
        model=str(project.settings.judge.model),
        metrics=[asdict(metric) for metric in project.judged_metrics],
        **fields,
    )
    register_configured_judge(project)
    add_batch(project.store, new, [replace(one, batch_id=new.id) for one in draft.requests])
    return new


def _lines(
    project: Project, account: Account, progress: Progress
) -> Iterator[tuple[Request, bytes]]:
    settings, queue = project.settings.judge, unasked_queue(project)
    budget = Budget(settings, *committed_today(project.store))
    with project.store.read() as connection:
        too_long = too_long_at(connection, str(settings.model))
    for done, task in enumerate(open_tasks(project, queue)):
        progress("Writing requests", done, queue.height)
        whole, limit = transcript_of(task.messages), MAX_TRANSCRIPT_CHARS
        rubric = task.rubric.unaware_of(task.messages)
        if task.conversation_id in too_long:
            rubric = replace(rubric, exemplars=())
            limit = max(too_long[task.conversation_id] // 2, MIN_TRANSCRIPT_CHARS)
        prompt = rubric.messages(transcript := shorten(whole, limit))
        reserved = at_batch_price(worst_case_usd(settings, prompt_bytes(prompt)))
        try:
            budget.set_aside(reserved)
        except LimitReached as reached:
            account.limit_reached = str(reached)
            return
        request = Request(
            # Random: it tells the provider nothing, and another project's results cannot match.
            id=f"chatgauge-{secrets.token_hex(12)}",
            batch_id="",
            conversation_id=task.conversation_id,
            revision=task.revision,
            selection=task.selection,
            metrics=[metric.name for metric in task.rubric.metrics],
            messages=len(task.messages),
            prompt_chars=sum(len(message["content"]) for message in prompt),
            transcript_chars=size_of(transcript),
            is_shortened=transcript != whole,
            reserved_usd=reserved,
        )
        yield request, request_line(request.id, request_body(settings, prompt, task.rubric.schema))
