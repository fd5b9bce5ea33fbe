"""Asks about one conversation until every metric has an answer or a reason why not."""

import asyncio
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pipeline.judge.probabilities import verdict_probability
from pipeline.judge.reply import Ask, Fault, Remedy, Reply
from pipeline.judge.rubric import Rubric
from pipeline.judge.schema import Answer, read_answers
from pipeline.judge.transcript import MAX_TRANSCRIPT_CHARS, shorten, size_of, transcript_of
from pipeline.model.conversation import Message
from pipeline.model.metric import Metric

TRIES: dict[Remedy, int] = {"retry": 4, "busy": 5, "unreachable": 3, "shorten": 8}
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
MIN_TRANSCRIPT_CHARS = 1_000
_SHORTENED = "(Judged on the start and end of a conversation too long for the model.)"
_NO_EXEMPLARS = "(Judged without exemplars, for which the model had no room.)"


@dataclass
class Scorecard:
    answers: dict[str, Answer] = field(default_factory=dict)
    fault: Fault | None = None  # why the other metrics have no answer


async def score(ask: Ask, rubric: Rubric, messages: Sequence[Message]) -> Scorecard:
    whole, rubric = transcript_of(messages), rubric.unaware_of(messages)
    had_exemplars = bool(rubric.exemplars)
    transcript = shorten(whole, MAX_TRANSCRIPT_CHARS)
    answers: dict[str, Answer] = {}
    tries = Counter[Remedy]()
    while True:
        reply = await ask(rubric.messages(transcript), rubric.schema)
        card = read_reply(reply, rubric, len(messages), is_shortened=transcript != whole)
        answers |= _noted(card.answers, _NO_EXEMPLARS, had_exemplars and not rubric.exemplars)
        if (fault := card.fault) is None:
            return Scorecard(answers)
        if card.answers:
            rubric = rubric.only({metric.name for metric in rubric.metrics} - answers.keys())
        if fault.remedy == "shorten" and rubric.exemplars:
            rubric = replace(rubric, exemplars=())  # the conversation matters more
            continue
        tries[fault.remedy] += 1
        limit = size_of(transcript) // 2
        cannot_shorten = fault.remedy == "shorten" and limit < MIN_TRANSCRIPT_CHARS
        if cannot_shorten or tries[fault.remedy] >= TRIES.get(fault.remedy, 1):
            return Scorecard(answers, fault)
        if fault.remedy == "shorten":
            transcript = shorten(whole, limit)
        elif fault.remedy != "retry":
            await asyncio.sleep(wait_seconds(fault, tries[fault.remedy]))


def read_reply(reply: Reply, rubric: Rubric, messages: int, *, is_shortened: bool) -> Scorecard:
    """`messages` is how many the conversation has: a model can cite one that is not there."""
    if reply.fault:
        return Scorecard(fault=reply.fault)
    answers = {
        name: replace(answer, turn=answer.turn if (answer.turn or 0) <= messages else None)
        for name, answer in _noted(
            answers_in(reply, rubric.metrics), _SHORTENED, is_shortened
        ).items()
    }
    is_whole = len(answers) == len(rubric.metrics)
    return Scorecard(
        answers, None if is_whole else Fault("The reply did not fit the schema", "retry")
    )


def answers_in(reply: Reply, metrics: Sequence[Metric]) -> dict[str, Answer]:
    """The valid ones. Token probabilities, where the reply has them, replace stated confidence."""
    answers = read_answers(reply.text, metrics)
    for metric in metrics:
        if reply.logprobs and metric.name in answers:
            probability = verdict_probability(reply.logprobs, metric)
            if probability is not None:
                answers[metric.name] = replace(answers[metric.name], confidence=probability)
    return answers


def _noted(answers: dict[str, Answer], note: str, applies: bool) -> dict[str, Answer]:
    if not applies:
        return answers
    return {name: replace(a, reasoning=f"{a.reasoning} {note}") for name, a in answers.items()}


def wait_seconds(fault: Fault, tries: int) -> float:
    if fault.wait_seconds is not None and fault.wait_seconds >= 0:
        return min(fault.wait_seconds, LONGEST_WAIT_SECONDS)
    # Spread out, or calls that failed together would come back together.
    return FIRST_WAIT_SECONDS * 2.0 ** (tries - 1) * random.uniform(1, 2)
