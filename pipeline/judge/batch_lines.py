"""The lines of the Batch API's request, output and error files."""

from dataclasses import dataclass
from typing import Any, Final

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from pipeline.judge.reply import Fault, Reply, quoted, read_completion, status_fault

ENDPOINT: Final = "/v1/chat/completions"
MOST_REQUESTS = 50_000
MOST_BYTES = 200_000_000

_NOT_RUN = ("batch_expired", "batch_cancelled")


class _Response(BaseModel):
    status_code: int
    body: Any = None


class Result(BaseModel):
    custom_id: str
    response: _Response | None
    error: Any = None

    def reply(self, prompt_chars: int) -> Reply | None:
        """None if the batch ended before this request was run."""
        body = self.response.body if self.response else None
        if self.response and self.response.status_code == 200 and not self.error:
            return read_completion(to_json(body), prompt_chars)
        error = _Error.of(self.error or (body.get("error", body) if type(body) is dict else body))
        if error.code in _NOT_RUN:
            return None
        if self.response and self.response.status_code != 200:
            codes = f"{error.code} {error.type}"
            return Reply(fault=status_fault(self.response.status_code, error.message, codes))
        said = ": ".join(filter(None, [error.code, error.message]))
        known = status_fault(400, error.message, error.code)
        if known.remedy != "give_up":
            return Reply(fault=known)
        return Reply(fault=Fault(f"The request failed: {quoted(said)}", "give_up"))


@dataclass(frozen=True)
class _Error:
    code: str
    type: str
    message: str

    @staticmethod
    def of(error: object) -> "_Error":
        """Compatible servers send a bare string, or leave fields out."""
        fields = error if isinstance(error, dict) else {"message": error}
        code, kind, message = (str(fields.get(key) or "") for key in ("code", "type", "message"))
        return _Error(code, kind, message or "no reason given")


def request_line(custom_id: str, body: dict[str, Any]) -> bytes:
    line = {"custom_id": custom_id, "method": "POST", "url": ENDPOINT, "body": body}
    return to_json(line) + b"\n"


def read_result(line: bytes) -> Result | None:
    """None for a line that is no result, such as a request or one that was cut off."""
    try:
        return Result.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError:
        return None
