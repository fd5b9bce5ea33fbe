"""A server's reply, with whatever went wrong put into words."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from pipeline.judge.budget import Tokens
from pipeline.judge.probabilities import Token

# What to do about a fault: ask again, wait and ask again, send less, give up on this
# conversation, or stop the run. `unreachable` is a `busy` that may mean the server is gone.
Remedy = Literal["retry", "busy", "unreachable", "shorten", "give_up", "stop"]

_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|large)|maximum context", re.I)
# Ollama cuts a long prompt without saying so; only a token count too small for the text shows it.
_SMALLEST_CUT_TOKENS = 2000
_MOST_CHARS_PER_TOKEN = 7
_QUOTED_CHARS = 200


@dataclass(frozen=True)
class Fault:
    reason: str
    remedy: Remedy
    wait_seconds: float | None = None


@dataclass(frozen=True)
class Reply:
    text: str = ""
    tokens: Tokens | None = field(default_factory=Tokens)  # None: used, but not reported
    fault: Fault | None = None
    logprobs: Sequence[Token] = ()
    tool_calls: Sequence[Mapping[str, Any]] = ()


Prompt = Sequence[Mapping[str, str]]
Ask = Callable[[Prompt, dict[str, Any]], Awaitable[Reply]]  # with the answer's schema


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[dict[str, Any]] | None = None


class _Logprobs(BaseModel):
    content: list[Token] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Usage(BaseModel):
    prompt_tokens: int = Field(ge=0)
    completion_tokens: int = Field(0, ge=0)
    prompt_tokens_details: dict[str, Any] | None = None


class _Completion(BaseModel):
    """The client's own types are not validated, and compatible servers leave fields out."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read_completion(body: bytes | str, prompt_chars: int) -> Reply:
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        return Reply(fault=Fault("The server's reply was not a chat completion", "busy"))
    tokens, choice = _tokens(completion.usage), completion.choices[0]
    logprobs = choice.logprobs.content if choice.logprobs else None
    fault = _fault(choice, tokens, prompt_chars)
    said = choice.message
    text = said.content or said.refusal or ""
    return Reply(text, tokens, fault, logprobs or (), said.tool_calls or ())


def quoted(said: str) -> str:
    """A server's or a model's words, cut to end a sentence of ours."""
    return said[:_QUOTED_CHARS].rstrip(". ")


def status_fault(status: int, said: str, codes: str = "", wait: float | None = None) -> Fault:
    """`said` is the server's message, and `codes` its error's code and type."""
    reason = f"HTTP {status}: {quoted(said)}"
    if status == 401:
        # The server's own words are left out: they quote part of the key.
        return Fault("The server refused the key (HTTP 401); check api_key_env", "stop")
    if status == 402 or "insufficient_quota" in codes:
        return Fault("The account's quota is used up; add credit with the provider", "stop")
    if status in (403, 404, 405):
        return Fault(f"{reason}; check model, base_url and the key's rights", "stop")
    if status == 413 or (status in (400, 422) and _TOO_LONG.search(f"{codes} {said}")):
        return Fault("Too long for the model's context, even shortened", "shorten")
    if status in (408, 409, 429) or status >= 500:
        return Fault(reason, "busy", wait)
    return Fault(reason, "give_up")


def _fault(choice: _Choice, tokens: Tokens | None, prompt_chars: int) -> Fault | None:
    if tokens and _SMALLEST_CUT_TOKENS <= tokens.input < prompt_chars / _MOST_CHARS_PER_TOKEN:
        return Fault("The server cut the prompt short; raise its context size", "shorten")
    if choice.message.refusal or choice.finish_reason == "content_filter":
        said = choice.message.refusal or "content filter"
        return Fault(f"The model refused: {quoted(said)}", "retry")
    if choice.finish_reason == "length":
        return Fault("The reply was cut off at max_output_tokens or the context's end", "retry")
    if not (choice.message.content or "").strip() and not choice.message.tool_calls:
        return Fault("The reply was empty", "retry")
    return None


def _tokens(usage: _Usage | None) -> Tokens | None:
    if usage is None:
        return None
    details = usage.prompt_tokens_details or {}
    read = min(details.get("cached_tokens") or 0, usage.prompt_tokens)
    written = min(details.get("cache_write_tokens") or 0, usage.prompt_tokens - read)
    return Tokens(usage.prompt_tokens, usage.completion_tokens, read, written)
