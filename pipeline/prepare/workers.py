"""Where `prepare` runs."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.prepared import Prepared, Raw
from pipeline.model.privacy_settings import PrivacySettings

# Less input is done before worker processes would have started.
PROCESSES_FROM_BYTES = 1_000_000
# One process reads and stores, and it cannot feed more than this.
MOST_WORKERS = 4
WORKERS = min(os.cpu_count() or 1, MOST_WORKERS)
# All workers share each batch, or one would stand idle while another finishes the last.
SHARES = 2 * WORKERS
IN_FLIGHT = 3  # one that is being stored, one that is being prepared, and one in hand
# At the usual 700, the collector walks every batch and word list many times over, to free nothing.
OBJECTS_BETWEEN_COLLECTIONS = 50_000

Pending = Callable[[], list[Prepared]]  # waits for a batch

_started_early = ContextVar[Executor | None]("started_early", default=None)


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Sequence[Raw], Key, PrivacySettings], Pending]
    in_flight: int  # batches: enough to keep them busy, few enough to keep memory flat


@contextmanager
def head_start(paths: Sequence[Path]) -> Iterator[None]:
    """Enter it before a run's imports: the workers then load their word lists in the meantime."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    executor = _executor_for(sum(path.stat().st_size for path in paths if path.is_file()))
    if not isinstance(executor, ProcessPoolExecutor):
        yield
        return
    with executor:
        for _ in range(WORKERS):
            executor.submit(int)  # a process is started only for a task
        token = _started_early.set(executor)
        try:
            yield
        finally:
            _started_early.reset(token)


@contextmanager
def local_workers(input_bytes: int) -> Iterator[Workers]:
    try:
        with _started_early.get() or _executor_for(input_bytes) as executor:
            yield Workers(partial(_submit, executor), IN_FLIGHT)
    except BrokenExecutor:
        raise ChatgaugeError(
            "A worker process died, perhaps for lack of memory. Run again: what was stored is kept."
        ) from None


def _submit(
    executor: Executor, batch: Sequence[Raw], key: Key, privacy: PrivacySettings
) -> Pending:
    size = len(batch) // SHARES + 1
    shares = (batch[start : start + size] for start in range(0, len(batch), size))
    futures = [executor.submit(_prepare, share, key, privacy) for share in shares]
    return lambda: [prepared for future in futures for prepared in future.result()]


def _prepare(batch: Sequence[Raw], key: Key, privacy: PrivacySettings) -> list[Prepared]:
    # Imported here: it is slow to load, and the workers must be started first.
    from pipeline.prepare.batch import prepare

    return prepare(batch, key, privacy)


def _executor_for(input_bytes: int) -> Executor:
    if input_bytes < PROCESSES_FROM_BYTES or WORKERS == 1:
        return ThreadPoolExecutor(1)
    # Not forked: a forked worker would inherit the run's lock and hold it after the run died.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(WORKERS, context, initializer=_start_worker)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from pipeline.prepare.batch import warm_up

    warm_up()
    gc.freeze()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
