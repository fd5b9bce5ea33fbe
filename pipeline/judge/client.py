"""One call to an OpenAI-compatible server, with whatever went wrong put into words."""

import os
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any, Literal
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from pipeline.judge.budget import Tokens
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import JudgeSettings

# What to do about a fault: ask again, wait and ask again, send less, give up on this
# conversation, or stop the run. `unreachable` is a `busy` that may mean the server is gone.
Remedy = Literal["retry", "busy", "unreachable", "shorten", "give_up", "stop"]

_OPENAI_HOST = re.compile(r"([a-z]+\.)?api\.openai\.com")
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


Ask = Callable[[Sequence[dict[str, str]]], Awaitable[Reply]]


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int = Field(ge=0)
    completion_tokens: int = Field(0, ge=0)
    prompt_tokens_details: dict[str, Any] | None = None


class _Completion(BaseModel):
    """The client's own types are not validated, and compatible servers leave fields out."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class JudgeClient:
    def __init__(self, settings: JudgeSettings, schema: dict[str, Any]) -> None:
        self._settings = settings
        self._schema = schema
        self._key = _api_key(settings)
        self._client = openai.AsyncOpenAI(
            # A stand-in, or the client would read $OPENAI_API_KEY by itself.
            api_key=self._key or "no-key",
            base_url=settings.base_url,
            timeout=settings.timeout_seconds,
            max_retries=0,  # every call must pass the budget
        )
        if not _is_openai(settings):
            self._client.organization = self._client.project = None

    async def aclose(self) -> None:
        await self._client.close()

    async def ask(self, messages: Sequence[Any]) -> Reply:
        try:
            response = await self._client.chat.completions.with_raw_response.create(
                model=str(self._settings.model),
                messages=messages,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "evaluation", "strict": True, "schema": self._schema},
                },
                max_completion_tokens=self._settings.max_output_tokens,
                store=False,
            )
            completion = _Completion.model_validate_json(response.content)
        except openai.APITimeoutError:
            reason = (
                f"No reply within {self._settings.timeout_seconds:g} s; "
                "lower concurrency or raise timeout_seconds"
            )
            return Reply(tokens=None, fault=Fault(reason, "busy"))
        except openai.APIConnectionError:
            return Reply(fault=Fault(f"Could not reach {self._settings.base_url}", "unreachable"))
        except openai.APIStatusError as error:
            return Reply(fault=self._status_fault(error))
        except ValidationError:
            return Reply(fault=Fault("The server's reply was not a chat completion", "busy"))
        tokens = _tokens(completion.usage)
        prompt_chars = sum(len(message["content"]) for message in messages)
        choice = completion.choices[0]
        return Reply(choice.message.content or "", tokens, _fault(choice, tokens, prompt_chars))

    def _status_fault(self, error: openai.APIStatusError) -> Fault:
        said = str(error.body.get("message", "") if isinstance(error.body, dict) else error.message)
        if self._key:
            said = said.replace(self._key, "[KEY]")
        status = error.status_code
        reason = f"HTTP {status}: {said[:_QUOTED_CHARS].rstrip('. ')}"
        if status == 401:
            # The server's own words are left out: they quote part of the key.
            return Fault("The server refused the key (HTTP 401); check api_key_env", "stop")
        if status == 402 or "insufficient_quota" in (error.code, error.type):
            return Fault("The account's quota is used up; add credit with the provider", "stop")
        if status in (403, 404, 405):
            return Fault(f"{reason}; check model, base_url and the key's rights", "stop")
        if status == 413 or (status in (400, 422) and _TOO_LONG.search(f"{error.code} {said}")):
            return Fault("Too long for the model's context, even shortened", "shorten")
        if status in (408, 409, 429) or status >= 500:
            wait = None
            with suppress(KeyError, ValueError):
                wait = float(error.response.headers["retry-after"])
            return Fault(reason, "busy", wait)
        return Fault(reason, "give_up")


def _fault(choice: _Choice, tokens: Tokens | None, prompt_chars: int) -> Fault | None:
    if tokens and _SMALLEST_CUT_TOKENS <= tokens.input < prompt_chars / _MOST_CHARS_PER_TOKEN:
        return Fault("The server cut the prompt short; raise its context size", "shorten")
    if choice.message.refusal or choice.finish_reason == "content_filter":
        said = choice.message.refusal or "content filter"
        return Fault(f"The model refused: {said[:_QUOTED_CHARS].rstrip('. ')}", "retry")
    if choice.finish_reason == "length":
        return Fault("The reply was cut off at max_output_tokens or the context's end", "retry")
    if not (choice.message.content or "").strip():
        return Fault("The reply was empty", "retry")
    return None


def _tokens(usage: _Usage | None) -> Tokens | None:
    if usage is None:
        return None
    details = usage.prompt_tokens_details or {}
    read = min(details.get("cached_tokens") or 0, usage.prompt_tokens)
    written = min(details.get("cache_write_tokens") or 0, usage.prompt_tokens - read)
    return Tokens(usage.prompt_tokens, usage.completion_tokens, read, written)


def _is_openai(settings: JudgeSettings) -> bool:
    return bool(_OPENAI_HOST.fullmatch(urlsplit(settings.base_url).hostname or ""))


def _api_key(settings: JudgeSettings) -> str | None:
    variable = settings.api_key_env or ("OPENAI_API_KEY" if _is_openai(settings) else None)
    if variable is None:
        return None
    key = os.environ.get(variable, "").strip()
    if not key or not key.isascii() or not key.isprintable():
        # A key pasted in place of the variable's name must not be printed.
        named = (
            f"${variable}" if re.fullmatch(r"[A-Z0-9_]+", variable) else "api_key_env's variable"
        )
        raise ChatgaugeError(f"{named} holds no key")
    url = urlsplit(settings.base_url)
    if url.scheme == "http" and not _is_this_machine(url.hostname or ""):
        raise ChatgaugeError("A key is never sent to another machine over plain HTTP; use https")
    return key


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
