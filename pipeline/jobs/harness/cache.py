"""Keeps every valid reply, so that no request is paid for twice."""

from __future__ import annotations

import asyncio
import json
from hashlib import sha256
from typing import Any
from weakref import WeakValueDictionary

from pipeline.jobs.harness.plan import Question
from pipeline.judge.budget import Tokens, cost_usd, guess_tokens, prompt_bytes
from pipeline.judge.reply import Ask, Prompt, Reply
from pipeline.judge.schema import read_object
from pipeline.judge.scorer import Scorecard, answers_in, score
from pipeline.model.harness import Usage
from pipeline.model.settings import JudgeSettings
from pipeline.store.database import Store
from pipeline.store.harness import runs as harness_runs


class ReplyCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known = harness_runs.cached_digests(store)
        self._asking = WeakValueDictionary[bytes, asyncio.Lock]()

    async def score(self, ask: Ask, question: Question) -> tuple[Scorecard, Usage]:
        """The usage is what the answers cost when they were first got, faulty tries included."""
        judge, conversation = question.variant.judge, question.conversation
        kept = unkept = Usage()

        async def ask_once(prompt: Prompt, schema: dict[str, Any]) -> Reply:
            nonlocal kept, unkept
            digest = request_digest(judge, prompt, schema)
            # Variants that differ in one metric send the same request for the others, at once.
            async with self._asking.setdefault(digest, asyncio.Lock()):
                if digest in self._known:
                    answers, usage = harness_runs.read_reply(self._store, digest)
                else:
                    reply = await ask(prompt, schema)
                    tokens = reply.tokens or guess_tokens(prompt_bytes(prompt), reply.text)
                    unkept += usage_of(judge, tokens)
                    if not (answers := _valid_answers(reply, question, schema)):
                        return reply
                    usage, unkept = unkept, Usage()
                    harness_runs.save_reply(self._store, digest, conversation.id, answers, usage)
                    self._known.add(digest)
            kept += usage
            return Reply(json.dumps(answers))

        card = await score(ask_once, question.rubric, conversation.messages)
        return card, kept + unkept


def request_digest(judge: JudgeSettings, prompt: Prompt, schema: dict[str, Any]) -> bytes:
    request = [judge.base_url.rstrip("/"), judge.model, judge.logprobs, prompt, schema]
    return sha256(json.dumps(request).encode()).digest()


def usage_of(judge: JudgeSettings, tokens: Tokens) -> Usage:
    return Usage(1, tokens.input, tokens.output, cost_usd(str(judge.model), tokens))


def _valid_answers(
    reply: Reply, question: Question, schema: dict[str, Any]
) -> harness_runs.Answers:
    """Token probabilities are read now: they are a hundred times the size of the answer."""
    if reply.fault:
        return {}
    asked = [metric for metric in question.rubric.metrics if metric.name in schema["properties"]]
    sent = read_object(reply.text)
    return {
        name: {
            "reasoning": answer.reasoning,
            "verdict": sent[name]["verdict"],
            "confidence": answer.confidence,
            "turn": answer.turn or 0,
        }
        for name, answer in answers_in(reply, asked).items()
    }
