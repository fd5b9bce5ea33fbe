"""The day's hard limits on calls and dollars."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from pipeline.model.settings import JudgeSettings

FEWEST_BYTES_PER_TOKEN = 2
USUAL_BYTES_PER_TOKEN = 4
USUAL_TOKENS_PER_ANSWER = 70  # on one metric: two sentences and three short fields
BATCH_PRICE_SHARE = 0.5


class LimitReached(Exception):
    """The day's limit is used up. This is no fault: the rest stays pending."""


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    output: int = 0
    cache_read: int = 0  # both cache counts are part of `input`
    cache_write: int = 0


def cost_usd(model: str, tokens: Tokens) -> float | None:
    """The list price, or None for a model whose price is unknown."""
    from genai_prices import Usage, calc_price  # slow to load, and many runs price nothing

    usage = Usage(
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
    )
    try:
        return float(calc_price(usage, model).total_price)
    except LookupError:
        return None


def prompt_bytes(prompt: Sequence[Mapping[str, str]]) -> int:
    return sum(len(message["content"].encode()) for message in prompt)


def worst_case_usd(settings: JudgeSettings, size: int) -> float | None:
    """The most that a call with a prompt of `size` bytes can cost."""
    most = size // FEWEST_BYTES_PER_TOKEN
    return cost_usd(str(settings.model), Tokens(most, settings.max_output_tokens, cache_write=most))


def guess_tokens(size: int, reply: str) -> Tokens:
    """For a server that does not report its usage."""
    return Tokens(size // USUAL_BYTES_PER_TOKEN, len(reply.encode()) // USUAL_BYTES_PER_TOKEN)


def at_batch_price(usd: float | None) -> float | None:
    return usd and usd * BATCH_PRICE_SHARE


class Budget:
    def __init__(self, settings: JudgeSettings, calls_today: int, spent_today_usd: float) -> None:
        self._settings = settings
        self._calls = calls_today
        self._spent = spent_today_usd
        self._reserved: list[float] = []
        self._call_ended = asyncio.Condition()

    @asynccontextmanager
    async def call(self, worst_case_usd: float | None) -> AsyncIterator[None]:
        """Hold the most that a call can cost while it runs, so that no total passes the limit."""
        amount = worst_case_usd or 0.0
        async with self._call_ended:
            await self._call_ended.wait_for(lambda: self._affords(amount) or not self._reserved)
        self._admit(amount)
        self._reserved.append(amount)
        try:
            yield
        finally:
            self._reserved.remove(amount)
            async with self._call_ended:
                self._call_ended.notify_all()

    def charge(self, usd: float | None) -> None:
        self._spent += usd or 0.0

    def set_aside(self, worst_case_usd: float | None) -> None:
        """For a request in a batch, whose real cost is not known until long after."""
        self._admit(worst_case_usd or 0.0)
        self.charge(worst_case_usd)

    def _admit(self, amount: float) -> None:
        if self._calls >= self._settings.daily_call_limit:
            raise LimitReached(f"daily_call_limit ({self._settings.daily_call_limit:,}) is used up")
        if not self._affords(amount):
            raise LimitReached(
                f"daily_budget_usd (${self._settings.daily_budget_usd:g}) is used up"
            )
        self._calls += 1

    def _affords(self, amount: float) -> bool:
        return self._spent + sum(self._reserved) + amount <= self._settings.daily_budget_usd
