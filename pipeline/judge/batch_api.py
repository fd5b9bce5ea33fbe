"""The Files and Batches API, reached through the judge's client and so under its key rules."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import IO, Any, TypeVar

import openai
from pydantic import BaseModel, ValidationError

from pipeline.judge.batch_lines import ENDPOINT
from pipeline.judge.client import JudgeClient
from pipeline.judge.reply import quoted
from pipeline.model.errors import ChatgaugeError
from pipeline.model.settings import JudgeSettings

M = TypeVar("M", bound=BaseModel)

CLOCK_SKEW = timedelta(days=1)


class BatchApiError(ChatgaugeError):
    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(f"{reason}.")
        self.status = status

    @property
    def is_refusal(self) -> bool:
        """After any other error, the server may have done what was asked all the same."""
        return self.status is not None and 400 <= self.status < 500 and self.status != 408


class _Problem(BaseModel):
    message: str | None = None


class _Problems(BaseModel):
    data: list[_Problem] | None = None


class RemoteBatch(BaseModel):
    id: str
    status: str
    created_at: float | None = None
    input_file_id: str | None = None
    output_file_id: str | None = None
    error_file_id: str | None = None
    errors: _Problems | None = None

    @property
    def has_ended(self) -> bool:
        return self.status in ("completed", "expired", "cancelled", "failed")

    @property
    def reason(self) -> str | None:
        first = self.errors.data[0].message if self.errors and self.errors.data else None
        return first and quoted(first)


class _Page(BaseModel):
    data: list[RemoteBatch]
    has_more: bool | None = None


class _File(BaseModel):
    id: str


class BatchApi:
    """No call is retried here: a second `create` could be a second bill."""

    def __init__(self, settings: JudgeSettings) -> None:
        self._client = JudgeClient(settings)
        self._api = self._client.api.with_raw_response
        self._loop = asyncio.Runner()

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._client.aclose())

    def upload(self, name: str, requests: IO[bytes]) -> str:
        return self._read(_File, self._api.files.create(file=(name, requests), purpose="batch")).id

    def download(self, file_id: str) -> bytes:
        return self._call(self._api.files.content(file_id))

    def discard(self, file_id: str) -> None:
        """Only tidiness hangs on it, so a failure is passed over."""
        with suppress(BatchApiError):
            self._call(self._api.files.delete(file_id))

    def create(self, file_id: str, name: str) -> RemoteBatch:
        call = self._api.batches.create(
            completion_window="24h",
            endpoint=ENDPOINT,
            input_file_id=file_id,
            metadata={"chatgauge": name},
        )
        return self._read(RemoteBatch, call)

    def retrieve(self, id_: str) -> RemoteBatch:
        return self._read(RemoteBatch, self._api.batches.retrieve(id_))

    def cancel(self, id_: str) -> RemoteBatch:
        return self._read(RemoteBatch, self._api.batches.cancel(id_))

    def find(self, file_id: str, since: datetime) -> RemoteBatch | None:
        """The batch that was made from this file, if one was. The list is newest first."""
        after: str | openai.Omit = openai.omit
        while True:
            page = self._read(_Page, self._api.batches.list(limit=100, after=after))
            for remote in page.data:
                if remote.input_file_id == file_id:
                    return remote
            if not (page.has_more and page.data):
                return None
            last = page.data[-1]
            if last.created_at and last.created_at < (since - CLOCK_SKEW).timestamp():
                return None
            after = last.id

    def _read(self, shape: type[M], call: Awaitable[Any]) -> M:
        try:
            return shape.model_validate_json(self._call(call))
        except ValidationError:
            raise BatchApiError("The server's reply was not from a Batch API") from None

    def _call(self, call: Awaitable[Any]) -> bytes:
        async def content() -> bytes:
            return self._client.without_key((await call).content)

        try:
            return self._loop.run(content())
        except openai.APIError as error:
            status = error.status_code if isinstance(error, openai.APIStatusError) else None
            fault = self._client.fault_of(error)
            reason = "The server refused the file's size" if status == 413 else fault.reason
            raise BatchApiError(reason, status) from None
