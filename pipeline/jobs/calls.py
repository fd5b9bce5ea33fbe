"""Every call to the LLM goes through here, so that it passes the budget and is recorded."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any

from pipeline.judge.budget import Budget, Tokens, cost_usd
from pipeline.judge.client import Ask, JudgeClient, Reply
from pipeline.project import Project
from pipeline.store.runs import record_call, spend_today

_FEWEST_BYTES_PER_TOKEN = 2
_USUAL_BYTES_PER_TOKEN = 4


@asynccontextmanager
async def metered_calls(
    project: Project, run_id: int, schema: dict[str, Any]
) -> AsyncIterator[Ask]:
    settings, today = project.settings.judge, spend_today(project.store)
    budget, model = Budget(settings, today.calls, today.usd), str(settings.model)

    async def ask(messages: Sequence[dict[str, str]]) -> Reply:
        size = sum(len(message["content"].encode()) for message in messages)
        most = size // _FEWEST_BYTES_PER_TOKEN
        worst_case = Tokens(most, settings.max_output_tokens, cache_write=most)
        async with budget.call(cost_usd(model, worst_case)):
            reply = await client.ask(messages)
            tokens = reply.tokens or Tokens(
                size // _USUAL_BYTES_PER_TOKEN, len(reply.text.encode()) // _USUAL_BYTES_PER_TOKEN
            )
            budget.charge(cost := cost_usd(model, tokens))
            record_call(project.store, run_id, tokens.input, tokens.output, cost)
        return reply

    async with aclosing(JudgeClient(settings, schema)) as client:
        yield ask
