"""Times `chatgauge run` without an LLM, from start-up to the published warehouse.

uv run python -m benchmarks.pipeline_speed --like SET.jsonl [--keep FOLDER] [--add-day] SIZE…

The conversations are made by benchmarks/varied.py, in the likeness of the set.
"""

import argparse
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.varied import DAYS, FIRST_DAY, write_varied
from tests.support.workspace import COMMAND

A_DAY = 5_000


def write_lines(path, records):
    with path.open("w", encoding="utf-8") as file:
        return sum(bool(file.write(json.dumps(record) + "\n")) for record in records)


def timed(*arguments):
    """Seconds, CPU-seconds, and the peak memory of the command and its workers together, in MB."""
    started, before = time.perf_counter(), os.times()
    with (
        subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as process,
        ThreadPoolExecutor() as pool,
    ):
        peak = pool.submit(_peak_memory, process)
        assert process.wait() == 0
        seconds = time.perf_counter() - started
    return seconds, sum(os.times()[2:4]) - sum(before[2:4]), peak.result() / 1e6


def _peak_memory(process):
    peak = 0
    while process.returncode is None:
        with suppress(psutil.Error):
            family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
        time.sleep(0.2)  # more often would take a share of the cores that are being timed
    return peak


def stored(project):
    status = subprocess.check_output([*COMMAND, "status", "--json", "--project", project])
    return json.loads(status)["conversations"]


def time_run(name, count, project, *files):
    """Prints the figures, and returns the seconds and CPU-seconds."""
    project.mkdir(parents=True, exist_ok=True)
    seconds, cpu, memory = timed("run", *files, "--project", project)
    print(
        f"{name}: {seconds:.1f} s, {count / seconds:,.0f} a second, "
        f"{count / cpu:,.0f} a CPU-second, {memory:,.0f} MB of memory",
        flush=True,
    )
    return seconds, cpu


def time_building(like, size, days, project, scratch):
    path = write_varied(scratch / "chats.jsonl", like, range(size), FIRST_DAY, days)
    time_run(f"{size:,} conversations, {path.stat().st_size / 1e6:,.0f} MB", size, project, path)
    assert stored(project) == size
    time_run("  the same again", size, project, path)


def time_adding_a_day(like, days, project, scratch):
    size = stored(project)
    numbers, day = range(size, size + A_DAY), FIRST_DAY + timedelta(days)
    path = write_varied(scratch / "day.jsonl", like, numbers, day, 1)
    empty, _ = time_run(f"  a day of {A_DAY:,}, into no others", A_DAY, scratch / "empty", path)
    full, _ = time_run(f"  a day of {A_DAY:,}, into {size:,}", A_DAY, project, path)
    assert stored(project) == size + A_DAY
    print(f"  {full / empty:.2f} times as long")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--like", type=Path, required=True)
    parser.add_argument("--days", type=int, default=DAYS, help="how many the conversations span")
    parser.add_argument("--keep", type=Path, help="build in FOLDER/SIZE, unless that is there")
    parser.add_argument("--add-day", action="store_true", help=f"then time adding {A_DAY:,}")
    options = parser.parse_args()
    for size in options.sizes:
        with TemporaryDirectory() as scratch:
            project = Path(options.keep or scratch, str(size))
            if not project.exists():
                time_building(options.like, size, options.days, project, Path(scratch))
            if options.add_day:
                time_adding_a_day(options.like, options.days, project, Path(scratch))


if __name__ == "__main__":
    main()
