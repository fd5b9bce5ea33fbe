"""A conversation on its way into `prepare`, and on its way out.

These cross between processes, and a frozen dataclass with slots is several times slower to pickle.
"""

from dataclasses import dataclass, field

from pipeline.model.conversation import Conversation
from pipeline.model.measures import Measures


@dataclass(frozen=True)
class Masked:
    """A de-identified conversation, with the keyed hashes that stand in for its raw text."""

    conversation: Conversation  # with no messages, while only facts about it have arrived
    message_digests: bytes  # one digest after another, in the messages' order
    placeholders: dict[str, str]  # from the digest of each masked value


@dataclass(frozen=True)
class Origin:
    """What lets a later record find this conversation."""

    record_digest: bytes
    is_fragment: bool = False  # it adds to what is stored, where a whole conversation replaces it
    links: tuple[bytes, ...] = ()  # digests of the trace and response ids that lead to it
    is_named: bool = True  # False: its id is a trace's, until a record names the conversation
    absorbs: tuple[str, ...] = ()  # stored conversations that turned out to be parts of this one


@dataclass(frozen=True)
class Raw:
    conversation: Conversation
    origin: Origin
    stored: list[Masked] = field(default_factory=list)  # under its id, then those that it absorbs


@dataclass(frozen=True)
class Prepared:
    masked: Masked
    measures: Measures
    origin: Origin
    adds_nothing: bool
