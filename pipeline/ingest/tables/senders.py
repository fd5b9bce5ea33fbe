"""Tells a sender's role from its name. A name that is not known is never guessed at."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache

from pipeline.ingest.tables.cells import column_name
from pipeline.ingest.tables.names import spellings
from pipeline.model.conversation import Message, Role
from pipeline.model.source_settings import SourceSettings

_USUAL = {
    "user": """user customer visitor client end_user guest caller contact requester lead member
        shopper consumer patient student inbound incoming prompter kunde cliente usuario
        utilisateur""",
    "assistant": """assistant bot chatbot ai ai_agent ai_assistant virtual_agent virtual_assistant
        support_bot model llm gpt chatgpt copilot assistent asistente""",
    "human": """human_agent live_agent human_support staff teammate team admin supervisor""",
    "system": "system developer system_prompt system_message",
    "tool": "tool function tool_result tool_response tool_output observation",
    "note": "note internal_note private_note agent_note internal whisper",
    # The assistant in a table that has no other, and otherwise a person.
    "agent": """agent support support_agent operator rep representative advisor adviser
        customer_service customer_support outbound outgoing""",
    # The user, unless the table has another name for them.
    "person": "human",
}
USUAL_SENDERS = {name: role for role, names in _USUAL.items() for name in spellings(names)}

# In running text these begin ordinary lines: "Note: refunds take five days."
_NOT_LABELS = spellings("""
    note internal contact lead member team model function observation developer inbound outbound
    incoming outgoing""")
_ASIDE = re.compile(r"\s*[(\[].*[)\]]$")  # "Agent (Maria)"
_MESSAGE_ROLES: dict[str, Role] = {
    "user": "user",
    "assistant": "assistant",
    "human": "assistant",
    "system": "system",
    "tool": "tool",
}


class Senders:
    """`all_names` goes through the whole table. It is called only if a name such as Agent needs
    the others to tell its meaning."""

    def __init__(
        self,
        settings: SourceSettings,
        all_names: Callable[[], Iterable[str]] = list,
        flags: Mapping[str, str] | None = None,
    ) -> None:
        listed = {_key(name): role for role, names in settings.roles.items() for name in names}
        self._listed = {**(flags or {}), **listed}
        self._all_names = all_names
        self.role = lru_cache(maxsize=4_096)(self._role)
        self.is_label = lru_cache(maxsize=4_096)(self._is_label)

    def kind(self, name: str) -> str | None:
        """What the name says by itself: one of ROLES, `agent` or `person`."""
        keys = _key(name), _key(_ASIDE.sub("", name[:200]))
        kinds = (names.get(key) for names in (self._listed, USUAL_SENDERS) for key in keys)
        return next(filter(None, kinds), None)

    def _role(self, name: str) -> str | None:
        kind = self.kind(name)
        if kind == "agent":
            return "human" if "assistant" in self._kinds else "assistant"
        if kind == "person":
            return None if "user" in self._kinds else "user"
        return kind

    def _is_label(self, name: str) -> bool:
        key = _key(name)
        return self.kind(name) is not None and (key in self._listed or key not in _NOT_LABELS)

    @cached_property
    def _kinds(self) -> set[str | None]:
        kinds: set[str | None] = set()
        for kind in map(lru_cache(maxsize=4_096)(self.kind), self._all_names()):
            kinds.add(kind)
            if kinds >= {"user", "assistant"}:
                break
        return kinds


def message_from(role: str, text: str | None) -> Message:
    message: Message = {"role": _MESSAGE_ROLES[role], "content": text}
    if role == "human":
        message["human"] = True
    return message


def _key(name: str) -> str:
    return column_name(name[:200]) or name  # a name may be all symbols, such as ">"
