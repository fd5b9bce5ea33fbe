"""From sources to a stream of identified conversations and fragments."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pipeline.ingest.assemble import assemble
from pipeline.ingest.grouping import Group, Lead, open_grouping
from pipeline.ingest.identity import Identifier
from pipeline.ingest.items import Item, Piece, SetAside
from pipeline.ingest.sources import Source
from pipeline.model.conversation import Conversation, Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.prepared import Origin, Raw
from pipeline.model.progress import Progress


@dataclass(frozen=True)
class Unreadable:
    """A source that could not be read, or not to its end."""

    source: Source
    cause: str


def read_sources(
    sources: Sequence[Source],
    key: Key,
    find_leads: Callable[[Collection[str]], Mapping[str, Lead]],
    progress: Progress,
) -> Iterator[Raw | Rejected | SetAside | Unreadable]:
    """Whole conversations come as they are read. Fragments follow, one per conversation."""
    with open_grouping() as grouping:
        for number, source in enumerate(sources):
            identifier = Identifier(key)
            try:
                for item in _items(sources, number, progress):
                    if isinstance(item, Piece):
                        grouping.add(item)
                    elif isinstance(item, Conversation):
                        conversation, digest = identifier.identify(item)
                        yield Raw(conversation, Origin(digest))
                    else:
                        yield item
            except ChatgaugeError as error:
                yield Unreadable(source, str(error))
        identifier, done = Identifier(key), 0
        for group in grouping.groups(find_leads):
            progress("Merging", done := done + len(group.pieces), grouping.size)
            yield from _fragments(group, identifier, key)


def link_digest(key: Key, link: str) -> bytes:
    return key.digest("link", link)


def _items(sources: Sequence[Source], number: int, progress: Progress) -> Iterator[Item]:
    before, total = (sum(s.size for s in some) for some in (sources[:number], sources))
    source = sources[number]
    return source.read(lambda share: progress("Reading", before + int(share * source.size), total))


def _fragments(
    group: Group, identifier: Identifier, key: Key
) -> Iterator[Raw | Rejected | SetAside]:
    id_ = group.id
    if not id_ and group.pieces[0].kind == "call":
        id_ = identifier.name_after(group.pieces[0])
    for result in assemble(group.pieces):
        if not isinstance(result, Conversation):
            yield result
        elif id_:
            conversation, digest = identifier.identify(replace(result, id=id_), group.links)
            links = tuple(link_digest(key, link) for link in group.links)
            absorbs = tuple(other for other in group.absorbs if other != id_)
            yield Raw(conversation, Origin(digest, True, links, group.is_named, absorbs))
        elif result.messages:
            conversation, digest = identifier.identify(result)
            yield Raw(conversation, Origin(digest))
        else:
            piece = group.pieces[0]
            yield Rejected(piece.file, piece.line, "has no messages, and names no conversation")
