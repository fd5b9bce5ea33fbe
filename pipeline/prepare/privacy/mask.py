import re
from collections.abc import Mapping
from dataclasses import replace

from pipeline.model.conversation import Conversation
from pipeline.model.key import Key

_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


def mask_conversation(
    conversation: Conversation, key: Key, known: Mapping[str, str]
) -> tuple[Conversation, dict[str, str]]:
    messages = [message.copy() for message in conversation.messages]
    for message in messages:
        message["content"] = message["content"] and mask_text(message["content"], key, known)
    user_id = conversation.user_id and key.digest("user", conversation.user_id).hex()
    return replace(conversation, messages=messages, user_id=user_id), dict(known)


def mask_text(text: str, key: Key, known: Mapping[str, str]) -> str:
    return _EMAIL.sub("[EMAIL_1]", text) if "@" in text else text
