"""Keeps reviewers off each other's conversations. A lapsed hold only costs a second opinion."""

import time
from collections.abc import Sequence
from threading import Lock

HOLD_SECONDS = 600


class Holds:
    """Each reviewer's conversations, the one on their screen first. Threads share it."""

    def __init__(self) -> None:
        self._hands: dict[str, tuple[list[str], float]] = {}
        self._lock = Lock()

    def keep(self, rater: str, ids: Sequence[str]) -> None:
        with self._lock:
            self._hands[rater] = list(ids), time.monotonic() + HOLD_SECONDS

    def take(self, rater: str, id_: str) -> bool:
        """Add it to this reviewer's, unless another has it."""
        with self._lock:
            now = time.monotonic()
            others = (ids for r, (ids, end) in self._hands.items() if r != rater and end > now)
            if any(id_ in ids for ids in others):
                return False
            self._hands[rater][0].append(id_)
            return True

    def free_reserves(self) -> None:
        """When a queue runs low, nobody holds more than is on their screen."""
        with self._lock:
            for ids, _ in self._hands.values():
                del ids[1:]

    def __len__(self) -> int:
        with self._lock:
            return sum(len(ids) for ids, _ in self._hands.values())
