import re
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, Literal

from pipeline.sample.catalogue import Call
from pipeline.sample.dice import Dice
from pipeline.sample.slots import Slots

Temperament = Literal["plain", "terse", "chatty", "impatient"]

_TYPO_RATE = 0.15
_LONG_WORD = re.compile(r"(?<= )[a-z]{5,}(?= )")  # the spaces keep slots out of it
_SECONDS = tuple(f"{second:02}Z" for second in range(60))


class Transcript:
    """Collects OpenAI chat messages, filling their slots and keeping the clock."""

    def __init__(self, dice: Dice, slots: Slots, temperament: Temperament, second: int) -> None:
        self.dice = dice
        self.slots = slots
        self.temperament = temperament
        self.messages: list[dict[str, Any]] = []
        self.turns = 0
        self._second = second  # since midnight
        self._user_has_the_floor = False

    def user(self, text: str) -> None:
        if self.temperament == "terse":
            text = text.lower().replace("'", "").rstrip(".!")
        if self.dice.chance(_TYPO_RATE):
            text = _mistype(text, self.dice)
        self.turns += not self._user_has_the_floor
        self._user_has_the_floor = True
        self._add("user", text, 4 + len(text) // 3 if self.messages else 0)

    def assistant(self, text: str) -> None:
        self._user_has_the_floor = False
        self._add("assistant", text, 2)

    def tool(self, call: Call, result: str) -> None:
        self._user_has_the_floor = False
        call_id = f"call_{len(self.messages)}"
        function = {"name": call.tool, "arguments": call.arguments.format_map(self.slots)}
        request = self._add("assistant", None, 1)
        request["tool_calls"] = [{"id": call_id, "type": "function", "function": function}]
        response = self._add("tool", result, 1)
        response["tool_call_id"] = call_id
        response["name"] = call.tool

    def _add(self, role: str, text: str | None, least_seconds: int) -> dict[str, Any]:
        self._second += int(least_seconds * (1 + 2 * self.dice.random()))
        message = {
            "role": role,
            "content": text and text.format_map(self.slots),
            "at": _minute(self.slots.day, self._second // 60) + _SECONDS[self._second % 60],
        }
        self.messages.append(message)
        return message


@lru_cache(maxsize=64)
def _minute(day: date, minute: int) -> str:
    # Formatting a datetime for every message would be the slowest step of the simulation.
    days, minute = divmod(minute, 24 * 60)
    return f"{day + timedelta(days)}T{minute // 60:02}:{minute % 60:02}:"


def _mistype(text: str, dice: Dice) -> str:
    """Swap or drop a letter inside one long word."""
    words = list(_LONG_WORD.finditer(text))
    if not words:
        return text
    word = dice.pick(words)
    at = dice.between(word.start() + 1, word.end() - 2)
    slip = text[at + 1] + text[at] if dice.chance(0.5) else text[at + 1]
    return text[:at] + slip + text[at + 2 :]
