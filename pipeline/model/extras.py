from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.model.errors import ChatgaugeError


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Wrap the import of a library that the plain install leaves out."""
    try:
        yield
    except ImportError as error:
        raise ChatgaugeError(
            f"These settings need {error.name or 'a library'}, which is not installed. "
            f"Install chatgauge with its {name} extra: chatgauge[{name}]."
        ) from None
