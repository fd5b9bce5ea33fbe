from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.model.conversation import Message


@dataclass(frozen=True)
class Exemplar:
    """A conversation that a person rated, shown to the judge as an example."""

    conversation_id: str
    metric: str
    value: str
    note: str
    messages: Sequence[Message]
