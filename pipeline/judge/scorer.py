"""Asks about one conversation until every metric has an answer or a reason why not."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pipeline.judge.budget import Budget, Tokens, cost_usd
from pipeline.judge.client import Fault, JudgeClient, Remedy, Reply
from pipeline.judge.prompt import Entry, chat_messages, shorten, size_of, transcript_of
from pipeline.judge.schema import Answer, read_answers
from pipeline.model.conversation import Message
from pipeline.model.metric import Metric
from pipeline.model.settings import JudgeSettings

TRIES: dict[Remedy, int] = {"retry": 3, "busy": 4, "unreachable": 3, "shorten": 8}
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
MAX_TRANSCRIPT_CHARS = 400_000
MIN_TRANSCRIPT_CHARS = 1_000
_FEWEST_BYTES_PER_TOKEN = 2
_USUAL_BYTES_PER_TOKEN = 4
_SHORTENED = "(Judged on the start and end of a conversation too long for the model.)"


@dataclass
class Scorecard:
    answers: dict[str, Answer] = field(default_factory=dict)
    fault: Fault | None = None  # why the other metrics have no answer


@dataclass(frozen=True)
class Scorer:
    settings: JudgeSettings
    metrics: Sequence[Metric]
    client: JudgeClient
    budget: Budget
    on_call: Callable[[Tokens, float | None], None]

    async def score(self, messages: Sequence[Message]) -> Scorecard:
        whole = transcript_of(messages)
        transcript = shorten(whole, MAX_TRANSCRIPT_CHARS)
        card, tries = Scorecard(), Counter[Remedy]()
        while True:
            reply = await self._call(transcript)
            if not reply.fault:
                for name, answer in read_answers(reply.text, self.metrics).items():
                    if transcript != whole:
                        answer = replace(answer, reasoning=f"{answer.reasoning} {_SHORTENED}")
                    card.answers[name] = answer
            if len(card.answers) == len(self.metrics):
                return Scorecard(card.answers)
            card.fault = fault = reply.fault or Fault("The reply did not fit the schema", "retry")
            tries[fault.remedy] += 1
            if tries[fault.remedy] >= TRIES.get(fault.remedy, 1):
                return card
            if fault.remedy == "shorten":
                if (limit := size_of(transcript) // 2) < MIN_TRANSCRIPT_CHARS:
                    return card
                transcript = shorten(whole, limit)
            elif fault.remedy != "retry":
                await asyncio.sleep(_wait_seconds(fault, tries[fault.remedy]))

    async def _call(self, transcript: Sequence[Entry]) -> Reply:
        messages = chat_messages(transcript, self.metrics)
        model = str(self.settings.model)
        size = sum(len(message["content"].encode()) for message in messages)
        most = size // _FEWEST_BYTES_PER_TOKEN
        worst_case = Tokens(most, self.settings.max_output_tokens, cache_write=most)
        async with self.budget.call(cost_usd(model, worst_case)):
            reply = await self.client.ask(messages)
            tokens = reply.tokens or Tokens(
                size // _USUAL_BYTES_PER_TOKEN, len(reply.text.encode()) // _USUAL_BYTES_PER_TOKEN
            )
            cost = cost_usd(model, tokens)
            self.budget.charge(cost)
            self.on_call(tokens, cost)
        return reply


def _wait_seconds(fault: Fault, tries: int) -> float:
    if fault.wait_seconds is not None and fault.wait_seconds >= 0:
        return min(fault.wait_seconds, LONGEST_WAIT_SECONDS)
    # Spread out, or calls that failed together would come back together.
    return FIRST_WAIT_SECONDS * 2.0 ** (tries - 1) * random.uniform(1, 2)
