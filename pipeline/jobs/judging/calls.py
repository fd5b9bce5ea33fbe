"""Every call to the LLM goes through here, so that it passes the budget and is recorded."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import Any

from pipeline.judge.budget import Budget, cost_usd, guess_tokens, prompt_bytes, worst_case_usd
from pipeline.judge.reply import Ask, Prompt, Reply
from pipeline.model.settings import JudgeSettings
from pipeline.project import Project
from pipeline.store.batches import committed_today
from pipeline.store.runs import record_call


@asynccontextmanager
async def metered_calls(
    project: Project,
    run_id: int,
    settings: JudgeSettings | None = None,
    options: Mapping[str, Any] | None = None,
) -> AsyncIterator[Ask]:
    """Hold the run lock while this is open: the day's spending is read only once."""
    # Imported here: the OpenAI library takes a second to load, and many runs never call it.
    from pipeline.judge.client import JudgeClient

    settings = settings or project.settings.judge
    budget, model = Budget(settings, *committed_today(project.store)), str(settings.model)

    async def ask(prompt: Prompt, schema: dict[str, Any]) -> Reply:
        size = prompt_bytes(prompt) + len(str(options or ""))
        async with budget.call(worst_case_usd(settings, size)):
            reply = await client.ask(prompt, schema)
            tokens = reply.tokens or guess_tokens(size, reply.text)
            budget.charge(cost := cost_usd(model, tokens))
            with project.store.write() as connection:
                record_call(connection, run_id, tokens.input, tokens.output, cost)
        return reply

    async with aclosing(JudgeClient(settings, options)) as client:
        yield ask
