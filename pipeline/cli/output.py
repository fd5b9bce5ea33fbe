"""Results go to standard output; progress and messages to standard error."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pydantic_core import to_json
from rich import progress as bars
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from pipeline.model.progress import Progress

LOG_EVERY_SECONDS = 5
WIDTH_IN_FILES = 200

# Names come from users' files, and a terminal would act on these.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def show(line: str = "") -> None:
    print(_CONTROL.sub("?", line))


def say(message: str) -> None:
    sys.stdout.flush()
    print(_CONTROL.sub("?", message), file=sys.stderr)


def print_json(value: object) -> None:
    print(to_json(value, indent=2, ensure_ascii=True, inf_nan_mode="null").decode())


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with ">" is of a column of numbers, which is set to the right."""
    columns = [
        Column(
            _text(h.removeprefix(">")), justify="right" if h[:1] == ">" else "left", overflow="fold"
        )
        for h in headings
    ]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_text, row))
    Console(width=None if sys.stdout.isatty() else WIDTH_IN_FILES).print(table)


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A bar in a terminal; in a log, a line every few seconds."""
    if not sys.stderr.isatty():
        yield _progress_log()
        return
    with bars.Progress(console=Console(stderr=True), transient=True) as display:
        stages: dict[str, bars.TaskID] = {}

        def update(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                for task in stages.values():
                    display.remove_task(task)
                stages.clear()
                stages[stage] = display.add_task(stage)
            display.update(stages[stage], completed=done, total=total)

        yield update


def _progress_log() -> Progress:
    logged_at = time.monotonic()

    def log(stage: str, done: int, total: int) -> None:
        nonlocal logged_at
        if time.monotonic() - logged_at >= LOG_EVERY_SECONDS:
            logged_at = time.monotonic()
            say(f"{stage}: {done / max(total, 1):.0%}")

    return log


def _text(value: object) -> Text:
    return Text(_CONTROL.sub("?", str(value)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
