"""Finds a study's prompts, and the replies that exist already."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from pipeline.jobs.publish import open_warehouse
from pipeline.jobs.studies.request import Request
from pipeline.model.comparison import Sides
from pipeline.model.conversation import Message
from pipeline.model.errors import ChatgaugeError
from pipeline.model.prepared import Masked
from pipeline.model.study import MOST_PROMPTS, USUAL_PROMPTS, Pair, Response
from pipeline.prepare.privacy.kinds import PLACEHOLDER
from pipeline.prepare.signals.opening import opening
from pipeline.project import Project
from pipeline.store.conversations import find_masked
from pipeline.studies.blinding import Blinder, shuffled
from pipeline.studies.contexts import context_of
from pipeline.studies.evidence import NO_REPLY, as_text, said_in
from pipeline.studies.files import Entry, read_entries
from pipeline.studies.names import PLACEHOLDER as NAME_PLACEHOLDER
from pipeline.warehouse.derive.facts import PREVIEW_CHARS
from pipeline.warehouse.queries import studies as queries

SPARE = 4  # times as many are drawn, since some repeat another's words or have no question
MOST_LOOKALIKES = 200  # read for each prompt


def gather(project: Project, request: Request, seed: int) -> list[Pair]:
    if request.is_whole:
        return _tasks(project, request, seed)
    return _from_files(project, request, seed) if request.files else draw(project, request, seed)


def draw(project: Project, request: Request, seed: int) -> list[Pair]:
    """From the two sides' conversations; from all, if neither is in production yet."""
    size, warehouse = request.size or USUAL_PROMPTS, open_warehouse(project)
    for sides in (Sides(request.by, *request.sides), None):
        drawn = queries.drawn_conversations(warehouse, sides, request.filters, seed, size * SPARE)
        if drawn.height:
            break
    stored = _stored(project, drawn["id"].to_list())
    pairs: dict[str, Pair] = {}
    for id_, intent in drawn.iter_rows():
        if id_ in stored and (context := context_of(stored[id_].conversation.messages)):
            known = stored[id_].placeholders
            pair = Pair(intent=intent, context=context, conversation_ids=(id_,), placeholders=known)
            pairs.setdefault(as_text(context), pair)
    if not pairs:
        raise ChatgaugeError(
            "There are no stored conversations to draw prompts from. Widen the dates, run an "
            "export first, or give a file of prompts."
        )
    return list(pairs.values())[:size]


def with_lookalikes(project: Project, pairs: Sequence[Pair], blinder: Blinder) -> list[Pair]:
    """Adds the stored conversations that open as a prompt does and hold one of its replies. A
    file's replies may have been copied from them, and a search would find them."""

    def gist(text: str) -> str:
        bare = PLACEHOLDER.sub("", blinder.names.from_answer(text)).replace(NAME_PLACEHOLDER, "")
        return re.sub(r"\W+", "", bare).casefold()

    openings = [_openings(pair, blinder) for pair in pairs]
    found = queries.opening_with(open_warehouse(project), set().union(*openings), MOST_LOOKALIKES)
    stored = _stored(project, found["id"].to_list())
    holding = defaultdict[tuple[str, str], list[str]](list)
    for id_, words in found.iter_rows():
        for said in said_in(stored[id_].conversation.messages if id_ in stored else ()):
            holding[words, gist(said)].append(id_)
    marked = []
    for pair, own in zip(pairs, openings, strict=True):
        longest = (max(said_in(one.messages), key=len, default="") for one in pair.responses)
        replies = {gist(blinder.text(text)) for text in longest} - {""}
        alike = sorted(id_ for key in product(own, replies) for id_ in holding[key])
        ids = tuple(dict.fromkeys([*pair.conversation_ids, *alike]))
        marked.append(replace(pair, conversation_ids=ids))
    return marked


def _openings(pair: Pair, blinder: Blinder) -> set[str]:
    def of(messages: Sequence[Message]) -> str:
        return opening(m["content"] or "" for m in messages if m["role"] == "user")[:PREVIEW_CHARS]

    texts = [pair.context, blinder.prompt(pair).context, *(r.messages for r in pair.responses)]
    return set(map(of, texts)) - {""}


def _tasks(project: Project, request: Request, seed: int) -> list[Pair]:
    sides, size = Sides(request.by, *request.sides), request.size or USUAL_PROMPTS
    tasks = queries.drawn_tasks(open_warehouse(project), sides, request.filters, seed, size)
    stored = _stored(project, [*tasks["a"], *tasks["b"]])
    if not tasks.height:
        raise ChatgaugeError(
            f"No task_id has a conversation from both sides, by {request.by}. Check their names, "
            "or take the replies from a file or from two endpoints."
        )
    return [
        Pair(
            reference=task_id,
            intent=intent,
            context=[],
            responses=tuple(Response(stored[id_].conversation.messages) for id_ in ids),
            conversation_ids=tuple(ids),
        )
        for task_id, intent, *ids in tasks.iter_rows()
    ]


def _from_files(project: Project, request: Request, seed: int) -> list[Pair]:
    entries = read_entries(request.files, request.sides, project.settings)
    if request.size:
        entries = _across_intents(entries, seed)[: request.size]
    elif len(entries) > MOST_PROMPTS:
        raise ChatgaugeError(f"There are {len(entries):,} prompts. Say how many to draw from them.")
    stored = _stored(project, [entry.conversation_id or entry.reference for entry in entries])
    return [_pair(entry, stored, request) for entry in entries]


def _pair(entry: Entry, stored: dict[str, Masked], request: Request) -> Pair:
    # A plain id, such as 1, names a stored conversation only where there is no prompt beside it.
    id_ = entry.conversation_id or ("" if entry.context else entry.reference)
    source = stored.get(id_)
    context = entry.context or (context_of(source.conversation.messages) if source else [])
    if not any(message["role"] == "user" for message in context):
        raise ChatgaugeError(f"{entry.place}: has no prompt, nor the id of a stored conversation.")
    if request.generation and entry.responses:
        raise ChatgaugeError(f"{entry.place}: has a reply. Give replies or endpoints, not both.")
    if not request.generation and len(entry.responses) < 2:
        side = int(0 in entry.responses)
        raise ChatgaugeError(
            f"{entry.place}: has no reply from {request.sides[side]}. Put it in a column "
            f"reply_{'ab'[side]} or one named after the side; write {NO_REPLY} if it gave none."
        )
    return Pair(
        reference=entry.reference,
        intent=entry.intent,
        context=context,
        facts=entry.facts,
        responses=tuple(response for _, response in sorted(entry.responses.items())),
        conversation_ids=(id_,) if source else (),
        placeholders=source.placeholders if source else {},
    )


def _across_intents(entries: Sequence[Entry], seed: int) -> list[Entry]:
    turns = Counter[str]()

    def turn(entry: Entry) -> int:
        turns[entry.intent] += 1
        return turns[entry.intent]

    return sorted((entries[i] for i in shuffled(seed, "draw", range(len(entries)))), key=turn)


def _stored(project: Project, ids: Sequence[str]) -> dict[str, Masked]:
    with project.store.read() as connection:
        return find_masked(connection, ids)
