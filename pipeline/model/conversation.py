from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NotRequired

from pydantic import FiniteFloat
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from pipeline.model.pickling import PickledAsArguments

Role = Literal["system", "user", "assistant", "tool"]


class Function(TypedDict):
    name: str
    arguments: str  # JSON text, which may be malformed


class ToolCall(TypedDict):
    id: NotRequired[str]
    type: Literal["function"]
    function: Function


class Message(TypedDict):
    """An OpenAI chat message. A plain dict, because those cross to worker processes fastest."""

    role: Role
    content: str | None
    name: NotRequired[str]
    tool_calls: NotRequired[list[ToolCall]]
    tool_call_id: NotRequired[str]
    at: NotRequired[datetime]
    human: NotRequired[bool]  # an assistant message that a person wrote, after a hand-off


@dataclass(slots=True)
class Conversation(PickledAsArguments):
    """The canonical form. Times are in UTC."""

    id: str = ""  # empty only until ingest derives one
    started_at: datetime | None = None
    user_id: str | None = None
    agent: str | None = None
    model: str | None = None
    task_id: str | None = None
    tags: dict[str, str] = field(default_factory=dict)
    outcomes: dict[str, bool | int | FiniteFloat] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Rejected:
    """An input row that could not be read. The cause never quotes it: it is not de-identified."""

    file: str
    line: int  # 0 for the file as a whole, whose cause then names it
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else self.cause
