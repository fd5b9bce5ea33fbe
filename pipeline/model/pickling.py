"""A dataclass pickles twice as fast as the arguments of its constructor."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any


class PickledAsArguments:
    __slots__ = ()

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        kind: type = type(self)
        return kind, _reader_of(kind)(self)


@cache
def _reader_of(kind: Any) -> Callable[[object], Any]:
    return attrgetter(*kind.__dataclass_fields__)
