"""Where `prepare` runs."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

# Less input is done before worker processes would have started.
PROCESSES_FROM_BYTES = 3_000_000
# One process reads and stores, and it cannot feed more than this.
MOST_WORKERS = 4
WORKERS = min(os.cpu_count() or 1, MOST_WORKERS)


def executor_for(input_bytes: int) -> Executor:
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
