"""The last place that sees raw text."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.model.conversation import Conversation, Message
from pipeline.model.key import DIGEST_BYTES, Key
from pipeline.model.prepared import Masked, Origin, Prepared, Raw
from pipeline.model.privacy_settings import PrivacySettings
from pipeline.prepare.merge import Said, merge_messages
from pipeline.prepare.privacy.mask import mask_conversation
from pipeline.prepare.renumber import renumbered
from pipeline.prepare.signals.measure import measure


def prepare(batch: Sequence[Raw], key: Key, privacy: PrivacySettings) -> list[Prepared]:
    # Two passes are faster than one: each step's tables stay in the processor's cache.
    all_masked = [_mask(raw, key, privacy) for raw in batch]
    return [
        Prepared(masked, measure(masked.conversation), raw.origin, raw.stored == [masked])
        for raw, masked in zip(batch, all_masked, strict=True)
    ]


def warm_up() -> None:
    """Load the word lists and models, which are otherwise loaded by the first batch."""
    messages: list[Message] = [
        {"role": "user", "content": "Hello, this is Ann Okafor. Where is order 4711?"},
        {"role": "assistant", "content": "It left for Leeds today, Ann."},
    ]
    prepare([Raw(Conversation(messages=messages), Origin(b""))], Key(b""), PrivacySettings())


def _mask(raw: Raw, key: Key, privacy: PrivacySettings) -> Masked:
    said = [Said(message_digest(key, m), m) for m in raw.conversation.messages]
    known: dict[str, str] = {}
    stored = []
    for part in raw.stored:
        stored.append(part := renumbered(part, known))
        known = part.placeholders
    parts = stored if raw.origin.is_fragment else []
    for part in parts:
        said = merge_messages(said_in(part), said)
    # Masked as a whole: today's answer may follow yesterday's question, and today's name may
    # stand unannounced in yesterday's text.
    whole = replace(raw.conversation, messages=[one.message for one in said])
    conversation, placeholders = mask_conversation(whole, key, known, privacy)
    for part in parts:
        conversation = _with_facts_of(part.conversation, conversation)
    return Masked(conversation, b"".join(one.digest for one in said), placeholders)


def message_digest(key: Key, message: Message) -> bytes:
    """Times and call ids are left out: they differ between exports of the same message."""
    parts = [message["role"], message["content"] or ""]
    for call in message.get("tool_calls", ()):
        # So does the spacing of JSON.
        parts += [call["function"]["name"], "".join(call["function"]["arguments"].split())]
    return key.digest("message", "\x1f".join(parts))


def said_in(part: Masked) -> list[Said]:
    return [
        Said(part.message_digests[i * DIGEST_BYTES : (i + 1) * DIGEST_BYTES], message)
        for i, message in enumerate(part.conversation.messages)
    ]


def _with_facts_of(stored: Conversation, arrived: Conversation) -> Conversation:
    """The part that began first says who and what it was; the one that came last, how it ended."""
    starts = [c.started_at for c in (stored, arrived) if c.started_at]
    began_first = len(starts) == 2 and starts[1] < starts[0]
    first, second = (arrived, stored) if began_first else (stored, arrived)
    return replace(
        arrived,
        started_at=min(starts, default=None),
        user_id=first.user_id or second.user_id,
        agent=first.agent or second.agent,
        model=first.model or second.model,
        task_id=first.task_id or second.task_id,
        tags=stored.tags | arrived.tags,
        outcomes=stored.outcomes | arrived.outcomes,
    )
