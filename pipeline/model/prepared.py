from dataclasses import dataclass

from pipeline.model.conversation import Conversation
from pipeline.model.measures import Measures


@dataclass(frozen=True, slots=True)
class Prepared:
    """A de-identified conversation, with the keyed hashes that stand in for its raw text."""

    conversation: Conversation
    measures: Measures
    record_digest: bytes
    message_digests: bytes  # one digest after another, in the messages' order
    placeholders: dict[str, str]  # from the digest of each masked value
