"""Two parts that were masked apart each have an [EMAIL_1]. Before they merge, one gives way."""

import re
from collections.abc import Mapping

from pydantic import TypeAdapter

from pipeline.model.conversation import Conversation
from pipeline.model.prepared import Masked

_PLACEHOLDER = re.compile(r"\[([A-Z_]+)_(\d+)\]")
_CONVERSATION = TypeAdapter(Conversation)


def renumbered(part: Masked, known: Mapping[str, str]) -> Masked:
    """The part with the `known` placeholders for the same values, and fresh ones for its others."""
    if not known:
        return part
    new_names = {old: known[digest] for digest, old in part.placeholders.items() if digest in known}
    taken = set(known.values())
    for old in part.placeholders.values():
        if old not in new_names:
            kind = old.rpartition("_")[0]
            names = (f"{kind}_{number}]" for number in range(1, len(taken) + 2))
            new_names[old] = next(name for name in names if name not in taken)
            taken.add(new_names[old])
    text = _CONVERSATION.dump_json(part.conversation).decode()
    text = _PLACEHOLDER.sub(lambda found: new_names.get(found[0], found[0]), text)
    placeholders = {digest: new_names[old] for digest, old in part.placeholders.items()}
    return Masked(
        _CONVERSATION.validate_json(text), part.message_digests, {**placeholders, **known}
    )
