"""Times `chatgauge run` without an LLM, from start-up to the published warehouse.

uv run python -m benchmarks.pipeline_speed [--like FILE.jsonl] [--csv] SIZE…

The conversations are simulated, or FILE's over and over under new ids, dates and users.
"""

import argparse
import csv
import json
import os
import subprocess
import time
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from pipeline.sample.generate import Scenario, simulate
from tests.support.workspace import COMMAND

DAYS = 60


def copies_of(path, size):
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    first = datetime(2026, 1, 1, tzinfo=UTC)
    for n, record in enumerate(islice(cycle(records), size)):
        started_at = (first + timedelta(DAYS * n / size)).isoformat()
        yield record | {"id": f"c{n}", "started_at": started_at, "user_id": f"user{n // 2}"}


def write_lines(path, records):
    with path.open("w", encoding="utf-8") as file:
        return sum(bool(file.write(json.dumps(record) + "\n")) for record in records)


def write_message_rows(path, records):
    fields = ["id", "started_at", "user_id", "agent"]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer, count = csv.writer(file), 0
        writer.writerow(["conversation_id", *fields[1:], "sender", "text"])
        for record in records:
            about, count = [record.get(name) for name in fields], count + 1
            said = (m for m in record["messages"] if isinstance(m["content"], str))
            writer.writerows([*about, m["role"], m["content"]] for m in said)
    return count


def timed(*arguments):
    """Seconds, CPU-seconds, and the peak memory of the command and its workers together, in MB."""
    started, before, peak = time.perf_counter(), os.times(), 0
    with psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _memory_of(process))
            time.sleep(0.05)
    assert process.returncode == 0
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return time.perf_counter() - started, cpu, peak / 1e6


def _memory_of(process):
    try:
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--like", type=Path)
    parser.add_argument("--csv", action="store_true", help="a row for each message")
    options = parser.parse_args()
    for size in options.sizes:
        simulated = (
            one.conversation for one in simulate(Scenario(days=DAYS, per_day=size // DAYS))
        )
        with TemporaryDirectory() as folder:
            path = Path(folder, "chats.csv" if options.csv else "chats.jsonl")
            write = write_message_rows if options.csv else write_lines
            count = write(path, copies_of(options.like, size) if options.like else simulated)
            for what in ("run", "rerun"):
                seconds, cpu, memory = timed("run", path, "--project", folder)
                print(
                    f"{count:,} conversations, {path.stat().st_size / 1e6:,.0f} MB, {what}: "
                    f"{seconds:.1f} s, {count / seconds:,.0f} a second, "
                    f"{count / cpu:,.0f} a CPU-second, {memory:,.0f} MB of memory",
                    flush=True,
                )


if __name__ == "__main__":
    main()
