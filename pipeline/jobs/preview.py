"""Shows how files would be read and masked, without storing anything."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from pipeline.ingest.items import Item
from pipeline.ingest.sources import Source
from pipeline.ingest.stream import Unreadable, read_sources
from pipeline.ingest.tables.rows import OnProgress
from pipeline.model.conversation import Conversation, Rejected
from pipeline.model.key import Key
from pipeline.model.prepared import Raw
from pipeline.model.progress import no_progress
from pipeline.model.settings import Settings
from pipeline.prepare.batch import prepare

SHOWN = 3
RECORDS_READ = 5_000


@dataclass
class Preview:
    conversations: int = 0
    examples: list[tuple[Conversation, Conversation]] = field(default_factory=list)  # raw, masked
    rejected: list[Rejected] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    is_partial: bool = False  # a file went on, and so may the conversations that are shown


def preview(sources: Sequence[Source], settings: Settings) -> Preview:
    result, key = Preview(), Key(secrets.token_bytes(32))

    def start_of(source: Source) -> Source:
        def read(on_progress: OnProgress) -> Iterator[Item]:
            items = source.read(on_progress)
            yield from islice(items, RECORDS_READ)
            result.is_partial |= next(items, None) is not None

        return replace(source, read=read)

    for item in read_sources(list(map(start_of, sources)), key, lambda _: {}, no_progress):
        if isinstance(item, Raw) and item.conversation.messages:
            result.conversations += 1
            if len(result.examples) < SHOWN:
                [prepared] = prepare([item], key, settings.privacy)
                result.examples.append((item.conversation, prepared.masked.conversation))
        elif isinstance(item, Rejected):
            result.rejected.append(item)
        elif isinstance(item, Unreadable):
            result.faults.append(item.cause)
    return result
