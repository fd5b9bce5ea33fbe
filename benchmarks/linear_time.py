"""Looks for input that takes more than linear time: each is tried at sizes n and 10n.

uv run python -m benchmarks.linear_time [PART_OF_A_NAME]

Ten times the input takes ten times the CPU time if all is well, and a hundred if it is quadratic.
"""

import gc
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.awkward_input import file_cases, merging_cases, text_cases
from pipeline.model.errors import ChatgaugeError

SUSPECT_RATIO = 25  # caches and the allocator can make linear work look twice as bad
TOO_QUICK_TO_TELL = 0.03  # seconds, at the larger size
LISTED = 5


def seconds(job):
    gc.collect()
    started = time.process_time()
    with suppress(ChatgaugeError):
        job()
    return time.process_time() - started


def growth(job_of, size):
    """Sizes differ a little between tries, so that no cache knows the input."""
    small, large = seconds(job_of(size)), seconds(job_of(size * 10))
    if large > TOO_QUICK_TO_TELL and large > SUSPECT_RATIO * small / 2:
        small = min(small, seconds(job_of(size + 1)))
        large = min(large, seconds(job_of(size * 10 + 1))) if large < 2 else large
    return large / max(small, TOO_QUICK_TO_TELL / 10), large


def main(wanted):
    results = []
    with TemporaryDirectory() as folder:
        for name, job_of, size in (*file_cases(Path(folder)), *merging_cases(), *text_cases()):
            if wanted in name:
                gc.freeze()
                ratio, large = growth(job_of, size)
                results.append((ratio, f"{ratio:5.1f} times, {large:6.2f} s  {name}"))
                if ratio > SUSPECT_RATIO:
                    print("Too slow:", results[-1][1], flush=True)
    slow = sum(ratio > SUSPECT_RATIO for ratio, _ in results)
    print(f"{slow} of {len(results):,} grew more than {SUSPECT_RATIO} times. The steepest:")
    print(*(line for _, line in sorted(results, reverse=True)[:LISTED]), sep="\n")
    return slow


if __name__ == "__main__":
    sys.exit(bool(main("".join(sys.argv[1:2]))))
