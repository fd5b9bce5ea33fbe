"""Reads conversation files, prepares them in batches and stores them."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path

from pipeline.ingest.documents.reader import read_json_lines
from pipeline.ingest.identity import Identifier
from pipeline.ingest.times import Clock
from pipeline.model.conversation import Conversation, Rejected
from pipeline.model.errors import ChatgaugeError
from pipeline.model.prepared import Prepared
from pipeline.model.progress import Progress
from pipeline.prepare.batch import Raw, prepare
from pipeline.prepare.workers import WORKERS, executor_for
from pipeline.project import Project
from pipeline.store.conversations import find_seen, find_stored, save_conversations
from pipeline.store.runs import clear_rejected, save_rejected

BATCH_ROWS = 1_000
BATCH_BYTES = 2_000_000
BATCHES_IN_FLIGHT = 2 * WORKERS  # enough to keep workers busy, few enough to keep memory flat


def load_files(
    project: Project, paths: Sequence[Path], run_id: int, progress: Progress
) -> Counter[str]:
    """Return how many rows were read, new, revised, duplicates and rejected."""
    counts = Counter[str]()
    total_bytes = sum(path.stat().st_size for path in paths)
    in_flight: deque[Future[list[Prepared]]] = deque()

    def store_oldest() -> None:
        counts.update(save_conversations(project.store, in_flight.popleft().result()))

    try:
        with executor_for(total_bytes) as executor:
            bytes_done = 0
            for path in paths:
                identifier = Identifier(project.key)
                clear_rejected(project.store, str(path))
                for rows, position in _batches(project, path):
                    rejected = [row for row in rows if isinstance(row, Rejected)]
                    save_rejected(project.store, run_id, rejected)
                    records = [identifier.identify(r) for r in rows if isinstance(r, Conversation)]
                    unseen = _unseen(project, records)
                    duplicates = len(records) - len(unseen)
                    counts.update(read=len(rows), rejected=len(rejected), duplicates=duplicates)
                    if unseen:
                        in_flight.append(executor.submit(prepare, unseen, project.key))
                    if len(in_flight) >= BATCHES_IN_FLIGHT:
                        store_oldest()
                    progress("Reading", bytes_done + position, total_bytes)
                bytes_done += path.stat().st_size
            while in_flight:
                store_oldest()
    except BrokenExecutor:
        raise ChatgaugeError(
            "A worker process died, perhaps for lack of memory. Run again: what was stored is kept."
        ) from None
    return counts


def _batches(project: Project, path: Path) -> Iterator[tuple[list[Conversation | Rejected], int]]:
    """Each batch with the number of bytes read so far."""
    with path.open("rb") as stream:
        rows, start = [], 0
        for row in read_json_lines(stream, str(path), Clock(project.settings, str(path), list)):
            rows.append(row)
            if len(rows) >= BATCH_ROWS or stream.tell() - start >= BATCH_BYTES:
                yield rows, (start := stream.tell())
                rows = []
        yield rows, stream.tell()


def _unseen(project: Project, records: Sequence[tuple[Conversation, bytes]]) -> list[Raw]:
    """Masking is the dear step, so known records are dropped before it."""
    with project.store.read() as connection:
        seen = find_seen(connection, [digest for _, digest in records])
        fresh = [(conversation, digest) for conversation, digest in records if digest not in seen]
        stored = find_stored(connection, {conversation.id for conversation, _ in fresh})
    return [
        Raw(c, digest, stored[c.id].placeholders if c.id in stored else {}) for c, digest in fresh
    ]
