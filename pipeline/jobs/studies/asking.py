"""Asks a server many things at once, within the budget, and loses no reply that was paid for."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, TypeVar

from pipeline.jobs.account import Account
from pipeline.jobs.judging.calls import metered_calls
from pipeline.judge.budget import LimitReached, cost_usd, guess_tokens, prompt_bytes
from pipeline.judge.reply import Prompt, Remedy, Reply
from pipeline.judge.scorer import TRIES, wait_seconds
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import JudgeSettings
from pipeline.model.study import Usage
from pipeline.project import Project
from pipeline.store.runs import finish_run, spend_of_run, start_run

T = TypeVar("T")
# Its reply can have a fault that the caller must judge: `retry` or `shorten`.
PatientAsk = Callable[[Prompt, dict[str, Any]], Awaitable[tuple[Reply, Usage]]]


class _Stopped(Exception):
    pass


@contextmanager
def paid_run(project: Project) -> Iterator[int]:
    with project.only_run():
        run_id = start_run(project.store, "study")
        try:
            yield run_id
        finally:
            account = Account(spend=spend_of_run(project.store, run_id))
            finish_run(project.store, run_id, asdict(account))


def ask_each(
    project: Project,
    run_id: int,
    settings: JudgeSettings,
    items: Sequence[T],
    work: Callable[[PatientAsk, T], Awaitable[None]],
    options: Mapping[str, Any] | None = None,
) -> None:
    """After a fault or a limit, nothing new is asked, but the calls under way are let finish."""
    waiting, stops = iter(items), list[str]()

    async def ask_all() -> None:
        async with metered_calls(project, run_id, settings, options) as ask:

            async def patiently(prompt: Prompt, schema: dict[str, Any]) -> tuple[Reply, Usage]:
                tries = Counter[Remedy]()
                while True:
                    started = time.monotonic()
                    reply = await ask(prompt, schema)
                    if (fault := reply.fault) is None or fault.remedy in ("retry", "shorten"):
                        tokens = reply.tokens or guess_tokens(prompt_bytes(prompt), reply.text)
                        usd = cost_usd(str(settings.model), tokens)
                        return reply, Usage(usd, time.monotonic() - started)
                    tries[fault.remedy] += 1
                    if stops or tries[fault.remedy] >= TRIES.get(fault.remedy, 1):
                        raise _Stopped(fault.reason)
                    await asyncio.sleep(wait_seconds(fault, tries[fault.remedy]))

            async def worker() -> None:
                while not stops and (item := next(waiting, None)) is not None:
                    try:
                        await work(patiently, item)
                    except (_Stopped, LimitReached) as stop:
                        stops.append(str(stop))

            await asyncio.gather(*(worker() for _ in range(settings.concurrency)))

    asyncio.run(ask_all())
    if stops:
        raise ChatgaugeError(
            f"{settings.model}: {stops[0]}. The replies so far are kept: do the same again to go "
            "on from there."
        )
