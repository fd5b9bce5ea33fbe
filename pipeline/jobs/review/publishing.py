"""Publishes labels in the background, so that saving one never waits for the warehouse."""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event, Lock

from pipeline.jobs.publish import publish
from pipeline.project import Project

# A large project rests between rounds, in which labels gather, unless a reader is waiting.
REST_PER_SECOND_OF_WORK = 5
LONGEST_REST_SECONDS = 10


class _Publisher:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "publish-labels")
        self._last_round: Future[None] | None = None
        self._unread: set[Path] = set()  # folders with a round that has yet to read the store
        self._lock, self._hurry = Lock(), Event()
        self._rests_until = 0.0

    def publish_soon(self, project: Project) -> None:
        with self._lock:
            if project.folder not in self._unread:
                self._unread.add(project.folder)
                self._last_round = self._worker.submit(self._round, project.folder)

    def wait_for_labels(self, seconds: float | None = None) -> None:
        """Wait, for so long at most, until the labels that this process saved are published."""
        if self._last_round and not self._last_round.done():
            self._hurry.set()
            wait([self._last_round], seconds)

    def _round(self, folder: Path) -> None:
        self._hurry.wait(self._rests_until - time.monotonic())
        self._hurry.clear()
        with self._lock:
            self._unread.discard(folder)
        started = time.monotonic()
        try:
            publish(Project(folder))  # opened afresh: old settings would rebuild everything
        except Exception:
            logging.exception("The labels are saved, and will show after the next label or run.")
        now = time.monotonic()
        rest = REST_PER_SECOND_OF_WORK * (now - started)
        self._rests_until = now + min(rest, LONGEST_REST_SECONDS)


_PUBLISHER = _Publisher()
publish_soon, wait_for_labels = _PUBLISHER.publish_soon, _PUBLISHER.wait_for_labels
