"""Gives each record a digest, and each conversation without an id a stable one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pydantic_core import to_json

from pipeline.ingest.items import Piece
from pipeline.model.conversation import Conversation
from pipeline.model.key import DIGEST_BYTES, Key

_DERIVED_ID = re.compile(rf"[0-9a-f]{{{2 * DIGEST_BYTES}}}(-\d+)?")


def could_be_derived(id_: str) -> bool:
    return bool(_DERIVED_ID.fullmatch(id_))


class Identifier:
    """Use one for each file."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._copies = Counter[bytes]()

    def identify(
        self, conversation: Conversation, links: Sequence[str] = ()
    ) -> tuple[Conversation, bytes]:
        """A fragment's links count as content: the same facts about a new trace are news."""
        if not conversation.id:
            conversation = replace(conversation, id=self._derive_id(conversation))
        in_any_order = replace(
            conversation,
            tags=dict(sorted(conversation.tags.items())),
            outcomes=dict(sorted(conversation.outcomes.items())),
        )
        content = to_json([in_any_order, links] if links else in_any_order)
        return conversation, self._key.digest("record", content.decode())

    def name_after(self, call: Piece) -> str:
        """The id of a logged conversation that began with this call, however long it grows."""
        messages = [*call.part.messages, *call.output]
        return self._derive_id(replace(call.part, task_id=call.record_id, messages=messages))

    def _derive_id(self, c: Conversation) -> str:
        # Agent, model and task count too: one prompt put to two models is two conversations.
        content = to_json([c.started_at, c.user_id, c.agent, c.model, c.task_id, c.messages])
        # Keyed, since the id is shown and exported and would otherwise confirm a guess at the text.
        digest = self._key.digest("id", content.decode())
        if c.started_at is None and c.user_id is None:
            # Only their order in the file tells apart two people who both typed "hi".
            self._copies[digest] += 1
            if (copy := self._copies[digest]) > 1:
                return f"{digest.hex()}-{copy}"
        return digest.hex()
