"""What a run would ask and pay, given the replies that are cached."""

import asyncio
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pipeline.jobs.harness.cache import ReplyCache, request_digest, usage_of
from pipeline.jobs.harness.plan import Plan, Variant
from pipeline.judge.budget import (
    USUAL_BYTES_PER_TOKEN,
    USUAL_TOKENS_PER_ANSWER,
    LimitReached,
    Tokens,
    prompt_bytes,
)
from pipeline.judge.reply import Prompt, Reply
from pipeline.model.harness import Usage
from pipeline.project import Project
from pipeline.store.batches import committed_today

ROOM_FOR_RETRIES = 1.1


@dataclass(frozen=True)
class Estimate:
    variants: dict[str, Usage]  # a request that two variants share is counted for the first
    total: Usage
    # The day's limits that would do, where the present ones would not.
    needs_call_limit: int | None
    needs_budget_usd: int | None


def estimate(project: Project, plan: Plan) -> Estimate:
    variants = _usage_by_variant(project, plan)
    total, limits = sum(variants.values(), Usage()), plan.variants[0].judge
    priced = sum(usage.usd or 0 for usage in variants.values())
    calls_today, usd_today = committed_today(project.store)
    return Estimate(
        variants,
        total,
        _needed(total.calls, calls_today, limits.daily_call_limit),
        _needed(priced, usd_today, limits.daily_budget_usd),
    )


def _needed(more: float, used: float, limit: float) -> int | None:
    return math.ceil(used + more * ROOM_FOR_RETRIES) if more and used + more > limit else None


def _usage_by_variant(project: Project, plan: Plan) -> dict[str, Usage]:
    cache, counted = ReplyCache(project.store), set[bytes]()

    async def rehearse(variant: Variant) -> Usage:
        total = Usage()

        async def count(prompt: Prompt, schema: dict[str, Any]) -> Reply:
            nonlocal total
            if (digest := request_digest(variant.judge, prompt, schema)) not in counted:
                counted.add(digest)
                sent = prompt_bytes(prompt) // USUAL_BYTES_PER_TOKEN
                received = USUAL_TOKENS_PER_ANSWER * len(schema["properties"])
                total += usage_of(variant.judge, Tokens(sent, received))
            raise LimitReached

        for question in plan.questions([variant]):
            with suppress(LimitReached):
                await cache.score(count, question)
        return total

    return {variant.summary.name: asyncio.run(rehearse(variant)) for variant in plan.variants}
