"""Asks about one conversation until every metric has an answer or a reason why not."""

import asyncio
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pipeline.judge.client import Ask, Fault, Remedy
from pipeline.judge.prompt import chat_messages, shorten, size_of, transcript_of
from pipeline.judge.schema import Answer, read_answers
from pipeline.model.conversation import Message
from pipeline.model.metric import Metric

TRIES: dict[Remedy, int] = {"retry": 3, "busy": 4, "unreachable": 3, "shorten": 8}
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
MAX_TRANSCRIPT_CHARS = 400_000
MIN_TRANSCRIPT_CHARS = 1_000
_SHORTENED = "(Judged on the start and end of a conversation too long for the model.)"


@dataclass
class Scorecard:
    answers: dict[str, Answer] = field(default_factory=dict)
    fault: Fault | None = None  # why the other metrics have no answer


@dataclass(frozen=True)
class Scorer:
    metrics: Sequence[Metric]
    ask: Ask

    async def score(self, messages: Sequence[Message]) -> Scorecard:
        whole = transcript_of(messages)
        transcript = shorten(whole, MAX_TRANSCRIPT_CHARS)
        card, tries = Scorecard(), Counter[Remedy]()
        while True:
            reply = await self.ask(chat_messages(transcript, self.metrics))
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


def _wait_seconds(fault: Fault, tries: int) -> float:
    if fault.wait_seconds is not None and fault.wait_seconds >= 0:
        return min(fault.wait_seconds, LONGEST_WAIT_SECONDS)
    # Spread out, or calls that failed together would come back together.
    return FIRST_WAIT_SECONDS * 2.0 ** (tries - 1) * random.uniform(1, 2)
