from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.sample.catalogue import load_intents


@dataclass(frozen=True)
class Scenario:
    """How much traffic to simulate, and the truth that is planted in it."""

    seed: int = 7
    days: int = 60
    per_day: int = 50  # the mean over a week
    last_day: date = date(2026, 12, 13)
    planted: bool = True  # False: the two models are equal and there is no incident
    old_model: str = "marmot-1"
    new_model: str = "marmot-2"
    helped_intent: str = "brewer_trouble"
    hurt_intent: str = "billing_problem"
    incident_agent: str = "orders"

    def __post_init__(self) -> None:
        if self.days < 1 or self.per_day < 1:
            raise ValueError("A scenario needs days and per_day of at least 1.")
        # A misspelt name would silently plant nothing.
        intents = sorted(intent.name for intent in load_intents())
        agents = sorted({intent.agent for intent in load_intents()})
        if not {self.helped_intent, self.hurt_intent} <= set(intents):
            raise ValueError(f"helped_intent and hurt_intent must be among {intents}.")
        if self.incident_agent not in agents:
            raise ValueError(f"incident_agent must be one of {agents}.")

    @property
    def first_day(self) -> date:
        return self.last_day - timedelta(self.days - 1)

    @property
    def rollout_day(self) -> date:
        """From this day on, a random half of the conversations get the new model."""
        return self.first_day + timedelta(self.days * 3 // 5)

    @property
    def incident_days(self) -> tuple[date, ...]:
        """The days on which the incident agent's lookup tool fails. A short period has none."""
        days = (self.last_day - timedelta(back) for back in (9, 8, 7))
        return tuple(day for day in days if self.planted and day >= self.first_day)

    @property
    def expected_conversations(self) -> int:
        return self.days * self.per_day
