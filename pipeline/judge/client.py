"""One call to an OpenAI-compatible server."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import openai

from pipeline.judge.budget import Tokens
from pipeline.judge.reply import Fault, Prompt, Reply, read_completion, status_fault
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import JudgeSettings
from pipeline.model.team_settings import is_loopback

ALTERNATIVE_TOKENS = 5

_FIRST_WITH_BREAKPOINTS = (5, 6)
_SHORTEST_SECRET = 16  # local servers take a key such as "x", which any reply may hold


def request_body(settings: JudgeSettings, prompt: Prompt, schema: dict[str, Any]) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": settings.model,
        "messages": list(prompt),
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "evaluation", "strict": True, "schema": schema},
        },
        "max_completion_tokens": settings.max_output_tokens,
        "store": False,
    }
    if not schema:  # a plain reply, as a study's sides give
        del body["response_format"]
        return body
    if settings.logprobs:
        body |= {"logprobs": True, "top_logprobs": ALTERNATIVE_TOKENS}
    if _has_cache_breakpoints(settings):
        # Left to itself, the server would charge for caching each conversation, which never recurs.
        explicit = {"mode": "explicit"}
        prefix = {"type": "text", "text": prompt[0]["content"], "prompt_cache_breakpoint": explicit}
        body["messages"][0] = {**prompt[0], "content": [prefix]}
        body["prompt_cache_options"] = explicit
    return body


class JudgeClient:
    def __init__(self, settings: JudgeSettings, options: Mapping[str, Any] | None = None) -> None:
        """`options`, such as a temperature or tools, go into every request."""
        self._settings = settings
        self._options = dict(options or {})
        self._key = _api_key(settings)
        self.api = openai.AsyncOpenAI(
            # A stand-in, or the client would read $OPENAI_API_KEY by itself.
            api_key=self._key or "no-key",
            base_url=settings.base_url,
            timeout=settings.timeout_seconds,
            max_retries=0,  # every call must pass the budget
        )
        if not settings.is_openai:
            self.api.organization = self.api.project = None

    async def aclose(self) -> None:
        await self.api.close()

    async def ask(self, prompt: Prompt, schema: dict[str, Any]) -> Reply:
        body = request_body(self._settings, prompt, schema) | self._options
        try:
            # Not `chat.completions.create`, which spends much time walking the request's types.
            content = await self.api.post("/chat/completions", body=body, cast_to=bytes)
        except openai.APIError as error:
            fault = self.fault_of(error)
            if "logprobs" in body and "logprobs" in fault.reason:
                self._settings = self._settings.model_copy(update={"logprobs": False})
                fault = Fault(fault.reason, "retry")
            return Reply(
                tokens=None if isinstance(error, openai.APITimeoutError) else Tokens(), fault=fault
            )
        return read_completion(content, sum(len(message["content"] or "") for message in prompt))

    def without_key(self, content: bytes) -> bytes:
        """A batch's errors come inside a good reply, and may repeat the key too."""
        key = (self._key or "").encode()
        return content.replace(key, b"[KEY]") if len(key) >= _SHORTEST_SECRET else content

    def fault_of(self, error: openai.APIError) -> Fault:
        if isinstance(error, openai.APITimeoutError):
            seconds = self._settings.timeout_seconds
            advice = "lower concurrency or raise timeout_seconds"
            return Fault(f"No reply within {seconds:g} s; {advice}", "busy")
        if not isinstance(error, openai.APIStatusError):
            return Fault(f"Could not reach {self._settings.base_url}", "unreachable")
        said = str(error.body.get("message", "") if isinstance(error.body, dict) else error.message)
        wait = None
        with suppress(KeyError, ValueError):
            wait = float(error.response.headers["retry-after"])
        said = said.replace(self._key, "[KEY]") if self._key else said
        return status_fault(error.status_code, said, f"{error.code} {error.type}", wait)


def _has_cache_breakpoints(settings: JudgeSettings) -> bool:
    found = re.match(r"gpt-(\d+)(?:\.(\d+))?", settings.model or "")
    generation = (int(found[1]), int(found[2] or 0)) if found else (0, 0)
    return settings.is_openai and generation >= _FIRST_WITH_BREAKPOINTS


def _api_key(settings: JudgeSettings) -> str | None:
    variable = settings.key_variable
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
    if url.scheme == "http" and not is_loopback(url.hostname or ""):
        raise ChatgaugeError("A key is never sent to another machine over plain HTTP; use https")
    return key
