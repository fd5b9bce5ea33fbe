"""Seeded conversations, for each exporter to write in its own way."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

SYSTEM = {"role": "system", "content": "You help the members of a bicycle club."}
# Few, so that users repeat themselves and different users say the same.
QUESTIONS = ["hi", "It still squeaks.", "Is my <b> bike & lock ready?", "Ça grince encore 🙁"]
CANNED = "Sorry, I did not get that."


@dataclass(frozen=True)
class Call:
    id: str
    history: list  # without the system prompt
    new: dict
    reply: dict
    start: datetime
    end: datetime


@dataclass(frozen=True)
class Turn:
    id: str
    calls: list

    @property
    def question(self):
        return self.calls[0].new["content"]

    @property
    def answer(self):
        return self.calls[-1].reply["content"]

    # A parent span starts a little before its calls, and ends a little after them.
    @property
    def start(self):
        return self.calls[0].start - timedelta(milliseconds=300)

    @property
    def end(self):
        return self.calls[-1].end + timedelta(milliseconds=200)


@dataclass(frozen=True)
class Story:
    id: str
    user: str
    csat: int
    turns: list

    @property
    def calls(self):
        return [call for turn in self.turns for call in turn.calls]

    @property
    def messages(self):
        return [message for call in self.calls for message in (call.new, call.reply)]


def stories(count, seed=0):
    dice = random.Random(seed)
    return [_story(f"chat{number}", number, dice) for number in range(count)]


def _story(id_, number, dice):
    now = datetime(2026, 5, 4, 23, 58, tzinfo=UTC) + timedelta(seconds=number)
    window = dice.choice([None, None, 1])  # how many earlier turns the application resends
    turns = []
    for place in range(dice.randint(1, 5)):
        name = f"{id_}t{place}"
        now += timedelta(seconds=dice.choice([3, 20, 200]))
        steps = [{"role": "user", "content": dice.choice(QUESTIONS)}]
        if dice.random() < 0.3:
            function = {"name": "find_bike", "arguments": f'{{"stand": {place}}}'}
            call = {"id": f"call_{name}", "type": "function", "function": function}
            steps += [
                {"role": "assistant", "content": None, "tool_calls": [call]},
                {"role": "tool", "content": f'{{"hours": {place}}}', "tool_call_id": call["id"]},
            ]
        answer = CANNED if dice.random() < 0.3 else f"Try step {place}.\nThen ride."
        steps.append({"role": "assistant", "content": answer})
        resent = turns[-window:] if window else turns
        history = [m for turn in resent for call in turn.calls for m in (call.new, call.reply)]
        calls = []
        for i in range(0, len(steps), 2):
            start, now = now + timedelta(seconds=1), now + timedelta(seconds=3)
            calls.append(Call(f"{name}c{i}", history + steps[:i], *steps[i : i + 2], start, now))
        turns.append(Turn(name, calls))
    return Story(id_, f"member-{number}", dice.randint(1, 5), turns)
