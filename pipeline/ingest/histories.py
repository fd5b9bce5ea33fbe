"""Ties together logged calls that have no conversation id, by the history that each was sent.

A call links to the history that it continues, if any, and last to the one that it leaves. Such a
link is made of content. Two conversations can share it, so it names neither.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from hashlib import blake2b

from pipeline.ingest.items import Piece
from pipeline.model.conversation import Message

HISTORY_LINK = "history:"
# In the store, a link says at which edge of a stored part that history lies.
ENDS, STARTS = "ends ", "starts "

_TELLING = HISTORY_LINK + "!"
_SHORTEST_TELLING_OPENING = 40  # characters; many people type the same short one


def history_links(call: Piece) -> tuple[str, ...]:
    asked = call.part.messages
    replies = [i for i, message in enumerate(asked) if message["role"] == "assistant"]
    histories = [asked[: replies[-1] + 1]] if replies else []
    return tuple(_link(history, call.part.user_id) for history in [*histories, asked + call.output])


def is_history(link: str) -> bool:
    return link.startswith(HISTORY_LINK)


def is_telling(link: str) -> bool:
    """Whether it is safe to join on across runs, when its other holders are out of sight."""
    return link.startswith(_TELLING)


def kept_links(pieces: list[Piece]) -> tuple[list[str], list[str]]:
    """The links to store for these pieces, and those that their neighbours would have stored."""
    ids = list(dict.fromkeys(link for p in pieces for link in p.links if not is_history(link)))
    edges = [_edges(piece) for piece in pieces]
    continued = [link for link in edges[0][:1] if is_telling(link)]
    left = [link for _, link in edges if is_telling(link)]
    own = [*(STARTS + link for link in continued), *(ENDS + link for link in left)]
    neighbours = [*(ENDS + link for link in continued), *(STARTS + link for link in left)]
    return ids + own, ids + neighbours


def separate(pieces: list[Piece], stored_id: Callable[[str], str | None]) -> list[list[Piece]]:
    """Only one call can continue another, so two people who both typed "hi" stay two."""
    threads: list[list[Piece]] = []
    awaiting: defaultdict[str, list[list[Piece]]] = defaultdict(list)
    holders: dict[Hashable, list[Piece]] = {}
    for piece in pieces:
        continued, left = _edges(piece)
        record = (piece.record_id, piece.at, left) if piece.record_id or piece.at else None
        if record and record in holders:  # exported twice
            continue
        ids = [stored_id(link) or link for link in piece.links if not is_history(link)]
        thread = next((holders[id_] for id_ in [*ids, piece.part.id] if id_ in holders), None)
        if thread is None and awaiting[continued]:
            thread = awaiting[continued].pop()
        earlier = stored_id(ENDS + continued)
        thread = thread or holders.get(earlier)
        if thread is None:
            threads.append(thread := [])
        thread.append(piece)
        if left:
            awaiting[left].append(thread)
        for held in filter(None, (*ids, piece.part.id, record, earlier, stored_id(STARTS + left))):
            holders[held] = thread
    return threads


def _edges(piece: Piece) -> tuple[str, str]:
    *_, continued, left = "", "", *filter(is_history, piece.links)
    return continued, left


def _link(history: list[Message], user_id: str | None) -> str:
    # Earlier replies are left out, since applications drop or shorten those when they resend.
    questions = [m["content"] or "" for m in history if m["role"] == "user"]
    last = history[-1]
    calls = [call.get("id") or call["function"]["name"] for call in last.get("tool_calls", ())]
    text = "\x1f".join([user_id or "", *questions, (last["content"] or "").strip(), *calls])
    tells = user_id or len(questions) > 1 or len("".join(questions)) >= _SHORTEST_TELLING_OPENING
    digest = blake2b(text.encode(), digest_size=12).hexdigest()
    return (_TELLING if tells else HISTORY_LINK) + digest
