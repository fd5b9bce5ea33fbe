import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.model.conversation import Message
from pipeline.prepare.privacy.folding import fold

# Past this, a message is a pasted document; what its sender says is at the two ends.
_LONGEST_READ = 1_200
_CODE_BLOCK = re.compile(r"```.*?(?:```|$)", re.DOTALL)


@dataclass(slots=True)
class Turn:
    """The user speaking, in one or more messages, and what the assistant said next."""

    typed: str = ""
    said: str = ""  # folded and without apostrophes, as is `reply`
    reply: str = ""
    used_tool: bool = False


def split_turns(messages: Sequence[Message]) -> list[Turn]:
    parts: list[tuple[list[str], list[str], list[bool]]] = []
    is_open = False
    for message in messages:
        role, text = message["role"], message["content"] or ""
        if role == "user":
            if not is_open:
                parts.append(([], [], []))
            parts[-1][0].append(text)
            is_open = True
        elif role == "assistant" and parts:
            parts[-1][1].append(text)
            is_open = False
        elif role == "tool" and parts:
            parts[-1][2].append(True)
    turns = []
    for user, assistant, tools in parts:
        typed = _readable(user)
        turns.append(Turn(typed, _plain(typed), _plain(_readable(assistant)), bool(tools)))
    return turns


def _readable(messages: list[str]) -> str:
    text = "\n".join(messages)
    if "```" in text:
        text = _CODE_BLOCK.sub("\n", text)
    half = _LONGEST_READ // 2
    return text if len(text) <= _LONGEST_READ else f"{text[:half]}\n{text[-half:]}"


def _plain(text: str) -> str:
    return fold(text).replace("'", "")
