"""polars and scipy release the interpreter's lock, but give one core to each piece of work."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

THREADS = 2  # each holds a piece in memory


def side_by_side(work: Callable[[T], R], pieces: Iterable[T]) -> list[R]:
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, pieces))
