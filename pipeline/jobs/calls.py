"""Every call to the LLM goes through here, so that it passes the budget and is recorded."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

from pipeline.judge.budget import Budget, Tokens, cost_usd
from pipeline.judge.client import Ask, JudgeClient, Prompt
from pipeline.judge.reply import Reply
from pipeline.model.settings import JudgeSettings
from pipeline.project import Project
from pipeline.store.runs import record_call, spend_today

FEWEST_BYTES_PER_TOKEN = 2
USUAL_BYTES_PER_TOKEN = 4


@asynccontextmanager
async def metered_calls(
    project: Project, run_id: int, settings: JudgeSettings | None = None
) -> AsyncIterator[Ask]:
    """Hold the run lock while this is open: the day's spending is read only once."""
    settings, today = settings or project.settings.judge, spend_today(project.store)
    budget, model = Budget(settings, today.calls, today.usd), str(settings.model)

    async def ask(prompt: Prompt, schema: dict[str, Any]) -> Reply:
        size = sum(len(message["content"].encode()) for message in prompt)
        most = size // FEWEST_BYTES_PER_TOKEN
        worst_case = Tokens(most, settings.max_output_tokens, cache_write=most)
        async with budget.call(cost_usd(model, worst_case)):
            reply = await client.ask(prompt, schema)
            tokens = reply.tokens or Tokens(
                size // USUAL_BYTES_PER_TOKEN, len(reply.text.encode()) // USUAL_BYTES_PER_TOKEN
            )
            budget.charge(cost := cost_usd(model, tokens))
            record_call(project.store, run_id, tokens.input, tokens.output, cost)
        return reply

    async with aclosing(JudgeClient(settings)) as client:
        yield ask
