"""What the owner asks for, from the command line or the page."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.study import MOST_PROMPTS, Generation, SecondOpinion
from pipeline.project import Project

_NAME = re.compile(r"\w(?:[\w. -]{0,58}\w)?")


@dataclass(frozen=True, kw_only=True)
class Request:
    name: str
    sides: tuple[str, str]
    by: str = "model"
    files: tuple[Path, ...] = ()  # prompts, replies or both; without any, prompts are drawn
    generation: Generation | None = None
    is_whole: bool = False
    size: int | None = None  # None: a whole file, or the usual number of stored conversations
    filters: Filters = field(default_factory=Filters)
    seed: int | None = None
    facts: str = ""
    policy: str = ""  # empty: the judge's, or else the usual one
    critical: str = ""
    second: SecondOpinion = "flagged"

    def check(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise ChatgaugeError("A study's name has up to 60 letters, digits, spaces and dashes.")
        first, second = (side.strip().casefold() for side in self.sides)
        if not first or not second or first == second:
            raise ChatgaugeError("A study needs two sides with different names.")
        if self.size is not None and not 1 <= self.size <= MOST_PROMPTS:
            raise ChatgaugeError(f"A study has from 1 to {MOST_PROMPTS:,} prompts.")
        if self.is_whole and (self.files or self.generation):
            raise ChatgaugeError(
                "Whole conversations come from the store: give no file or address."
            )
        if not (self.is_whole or self.files or self.generation):
            raise ChatgaugeError(
                "Say where the replies come from: a file, two endpoints, or whole conversations "
                "that share a task_id."
            )

    def seed_in(self, project: Project) -> int:
        """By default secret, yet the same at each attempt, so that a rerun draws the same prompts
        and pays for none again."""
        if self.seed is not None:
            return self.seed
        return int.from_bytes(project.key.digest("study seed", self.name)[:6])


def read_tools(text: str) -> tuple[dict[str, Any], ...]:
    """A JSON list in OpenAI's shape, a request that has one, or bare functions."""
    try:
        value = json.loads(text) if text.strip() else []
        tools = value.get("tools", [value]) if isinstance(value, dict) else value
        functions = [tool.get("function", tool) for tool in tools]
        if all(isinstance(function["name"], str) for function in functions):
            return tuple(
                {"type": "function", "function": {k: v for k, v in one.items() if k != "type"}}
                for one in functions
            )
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise ChatgaugeError("The tools must be a JSON list of functions, each with a name.")
