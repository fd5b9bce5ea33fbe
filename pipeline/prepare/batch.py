"""The last place that sees raw text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipeline.model.conversation import Conversation, Message
from pipeline.model.key import Key
from pipeline.model.prepared import Prepared
from pipeline.prepare.privacy.mask import mask_conversation
from pipeline.prepare.signals.measure import measure


@dataclass(frozen=True, slots=True)
class Raw:
    conversation: Conversation
    record_digest: bytes
    known_placeholders: Mapping[str, str]  # from earlier text under the same id


def prepare(batch: Sequence[Raw], key: Key) -> list[Prepared]:
    prepared = []
    for raw in batch:
        masked, placeholders = mask_conversation(raw.conversation, key, raw.known_placeholders)
        digests = b"".join(key.digest("message", _said(m)) for m in raw.conversation.messages)
        prepared.append(Prepared(masked, measure(masked), raw.record_digest, digests, placeholders))
    return prepared


def _said(message: Message) -> str:
    """Times and call ids are left out: they differ between exports of the same message."""
    parts = [message["role"], message["content"] or ""]
    for call in message.get("tool_calls", ()):
        parts += [call["function"]["name"], call["function"]["arguments"]]
    return "\x1f".join(parts)
