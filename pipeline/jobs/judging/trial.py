"""Tries a draft metric on a few conversations. Only its cost is kept."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from pipeline.jobs.account import Account
from pipeline.jobs.judging.calls import metered_calls
from pipeline.jobs.publish import open_warehouse
from pipeline.judge.budget import LimitReached
from pipeline.judge.reply import Ask
from pipeline.judge.schema import Answer
from pipeline.judge.scorer import score
from pipeline.model.erasure import EXPIRED
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.metric import Metric
from pipeline.project import Project
from pipeline.store.conversations import read_conversation
from pipeline.store.runs import Spend, finish_run, spend_of_run, start_run
from pipeline.warehouse.queries.listing import Selection, selected_rows

SIZE = 10


@dataclass(frozen=True)
class Tried:
    conversation_id: str
    opening: str
    answer: Answer | None
    why_not: str


def try_metric(project: Project, metric: Metric, filters: Filters) -> tuple[list[Tried], Spend]:
    """Half are the worst flagged and half the newest, so that both verdicts are likely to show."""
    warehouse = open_warehouse(project)
    worst, newest = (
        selected_rows(warehouse, Selection(filters, order=order), 0, size)
        for order, size in (("flagged", SIZE // 2), ("newest", SIZE))
    )
    openings = dict([*worst.select("id", "opening").rows(), *newest.select("id", "opening").rows()])
    openings = {id_: words for id_, words in openings.items() if words != EXPIRED}
    with project.only_run():
        run_id = start_run(project.store, "try metric")
        tried = asyncio.run(_try_all(project, run_id, metric, list(openings.items())[:SIZE]))
        spend = spend_of_run(project.store, run_id)
        finish_run(project.store, run_id, asdict(Account(spend=spend)))
    return tried, spend


async def _try_all(
    project: Project, run_id: int, metric: Metric, openings: Sequence[tuple[str, str]]
) -> list[Tried]:
    rubric = replace(project.rubric, metrics=(metric,))
    slots = asyncio.Semaphore(project.settings.judge.concurrency)

    async def try_one(ask: Ask, id_: str, opening: str) -> Tried:
        with project.store.read() as connection:
            stored = read_conversation(connection, id_)
        if stored is None:
            raise ChatgaugeError("The conversations have changed. Try again.")
        try:
            async with slots:
                card = await score(ask, rubric, stored.messages)
        except LimitReached as limit:
            return Tried(id_, opening, None, f"Today's {limit}")
        why_not = card.fault.reason if card.fault else ""
        return Tried(id_, opening, card.answers.get(metric.name), why_not)

    async with metered_calls(project, run_id) as ask:
        return await asyncio.gather(*(try_one(ask, *pair) for pair in openings))
