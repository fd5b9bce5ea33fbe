"""Where `prepare` runs."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.prepared import Prepared, Raw
from pipeline.model.privacy_settings import PrivacySettings
from pipeline.prepare.batch import prepare

# Less input is done before worker processes would have started.
PROCESSES_FROM_BYTES = 3_000_000
# One process reads and stores, and it cannot feed more than this.
MOST_WORKERS = 4
WORKERS = min(os.cpu_count() or 1, MOST_WORKERS)

Pending = Callable[[], list[Prepared]]  # waits for a batch


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Sequence[Raw], Key, PrivacySettings], Pending]
    in_flight: int  # batches: enough to keep them busy, few enough to keep memory flat


@contextmanager
def local_workers(input_bytes: int) -> Iterator[Workers]:
    try:
        with _executor_for(input_bytes) as executor:
            yield Workers(lambda *batch: executor.submit(prepare, *batch).result, 2 * WORKERS)
    except BrokenExecutor:
        raise ChatgaugeError(
            "A worker process died, perhaps for lack of memory. Run again: what was stored is kept."
        ) from None


def _executor_for(input_bytes: int) -> Executor:
    if input_bytes < PROCESSES_FROM_BYTES or WORKERS == 1:
        return ThreadPoolExecutor(1)
    # Not forked: a forked worker would inherit the run's lock and hold it after the run died.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(WORKERS, context, initializer=_end_with_parent)


def _end_with_parent() -> None:
    def wait_then_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=wait_then_exit, daemon=True).start()
