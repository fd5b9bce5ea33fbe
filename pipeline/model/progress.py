from collections.abc import Callable

# Called with a stage's name, the work done and the work in all.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    """For callers with nobody watching."""
