"""Reads damaged files of every format, many more than the tests do, and lists each kind of crash.

uv run python -m benchmarks.fuzz [FILES_PER_FORMAT]
"""

import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.faults.fuzzing import KINDS, read_damaged


def main(files):
    crashes = {}
    with TemporaryDirectory() as folder:
        for kind, seed in ((kind, seed) for kind in KINDS for seed in range(files)):
            try:
                read_damaged(kind, seed, Path(folder))
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # a panic in Rust is no Exception
                frames = traceback.extract_tb(error.__traceback__)
                ours = [f"{f.filename}:{f.lineno}" for f in frames if "/pipeline/" in f.filename]
                if (crash := (type(error), *ours[-1:])) not in crashes:
                    print(f"{kind}, seed {seed}: {error!r:.120} at", *ours[-2:], flush=True)
                crashes[crash] = crashes.get(crash, 0) + 1
    print(f"{sum(crashes.values())} crashes in {files * len(KINDS):,} damaged files.")
    return len(crashes)


if __name__ == "__main__":
    sys.exit(bool(main(int(sys.argv[1]) if sys.argv[1:] else 1_000)))
