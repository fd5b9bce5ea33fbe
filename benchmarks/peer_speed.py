"""Times a run beside Phoenix's ingest and Presidio's masking, and the Overview beside Phoenix's.

uv run python -m benchmarks.peer_speed SET.jsonl --phoenix PYTHON --presidio PYTHON

The peers are too slow for all of the conversations, so their rates are taken on the first ones.
"""

import argparse
import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import psutil

from benchmarks.format_speed import exchanges
from benchmarks.masking import read_chats, run_presidio
from benchmarks.pipeline_speed import time_run
from benchmarks.varied import write_varied
from tests.support.browser import PATIENCE_SECONDS, chromium, open_page, serving

PEERS = Path(__file__).parent / "peers"
DAYS, VIEWPORT = 29, {"width": 1600, "height": 950}
# For each page, the marks of its first two charts. Phoenix draws skeleton bars while it loads.
OVERVIEW = [".st-key-trend-chart .scatterlayer path", ".st-key-volume-chart .barlayer path"]
FIGURES = ['[data-testid="stMetricValue"]']
METRICS = [".recharts-bar-rectangle path:not([fill*=skeleton])", ".recharts-line path"]


@contextmanager
def serving_phoenix(python, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [python, "-Wignore", PEERS / "phoenix_serving.py", folder, str(port)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            while not _projects(url):
                assert server.poll() is None, "Phoenix did not start."
                time.sleep(0.2)
            listening = {one.laddr for one in server.net_connections() if one.status == "LISTEN"}
            assert listening == {("127.0.0.1", port)}, f"Phoenix listens on {listening}."
            yield url
        finally:
            server.terminate()


def _projects(url):
    with suppress(OSError), urlopen(f"{url}/v1/projects", timeout=PATIENCE_SECONDS) as reply:
        return json.load(reply)["data"]
    return []


def spans_of(chat):
    """One root span for each exchange. Tool messages are left out, which favours Phoenix."""
    about = {"openinference.span.kind": "CHAIN", "session.id": chat["id"]}
    about["metadata"] = json.dumps({name: chat[name] for name in ("agent", "model")})
    for start, question, answer in exchanges(chat):
        yield int(start.timestamp()), about | {"input.value": question, "output.value": answer}


def phoenix_seconds(python, url, folder, path):
    spans = [span for line in path.read_bytes().splitlines() for span in spans_of(json.loads(line))]
    command = [python, PEERS / "phoenix_ingest.py", url, folder / "phoenix.db"]
    return float(subprocess.check_output(command, input=json.dumps(spans), text=True))


def time_loads(name, url, address, marks, count):
    """The median seconds until the marks are drawn, with an empty browser cache and again."""
    times = {"empty cache": [], "repeat load": []}
    with chromium() as browser:
        for _ in range(count):
            page = open_page(browser, url, viewport=VIEWPORT)  # each has a cache of its own
            for seconds in times.values():
                page.goto("about:blank")
                started = time.perf_counter()
                page.goto(address, wait_until="commit")
                page.wait_for_function("m => m.every(s => document.querySelector(s))", arg=marks)
                seconds.append(time.perf_counter() - started)
                time.sleep(1)  # or the next load would share the cores with the rest of this one
            page.close()
    for visit, seconds in times.items():
        each = ", ".join(f"{one:.2f}" for one in seconds)
        print(f"{name}, {visit}: {median(seconds):.2f} s ({each})", flush=True)
    return {visit: median(seconds) for visit, seconds in times.items()}


def compare(options, scratch):
    def run(size):
        path = write_varied(scratch / f"{size}.jsonl", options.like, range(size), first_day, DAYS)
        return path, *time_run(f"chatgauge, {size:,}", size, scratch / str(size), path)

    first_day = datetime.now(UTC) - timedelta(DAYS, hours=1)
    _, seconds, cpu = run(options.size)
    path, equal_seconds, _ = run(equal := options.phoenix_size)

    cases = list(islice(read_chats(path), options.presidio_size))
    rate = len(cases) / run_presidio({"chats": cases}, options.presidio)["chats"].seconds
    print(f"Presidio, {len(cases):,}: {rate:.1f} a CPU-second")
    print(f"  chatgauge is {options.size / cpu / rate:.0f} times as fast for each core", flush=True)

    with serving_phoenix(options.phoenix, scratch) as url:
        rate = equal / phoenix_seconds(options.phoenix, url, scratch, path)
        print(f"Phoenix, {equal:,}: {rate:.1f} a second")
        print(
            f"  chatgauge is {options.size / seconds / rate:.0f} times as fast on "
            f"{options.size:,}, and {equal / equal_seconds / rate:.0f} times on {equal:,}"
        )
        address = f"/projects/{_projects(url)[0]['id']}/metrics?timeRangeKey=30d"
        theirs = time_loads("Phoenix's Metrics", url, address, METRICS, options.loads)
    with serving("dashboard", "--project", scratch / str(equal)) as url:
        for name, marks in (("figures", FIGURES), ("charts", OVERVIEW)):
            ours = time_loads(f"The Overview's {name}", url, "/", marks, options.loads)
            print(*(f"  {theirs[v] / ours[v]:.2f} times as fast, {v}" for v in ours), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("like", type=Path)
    parser.add_argument("--phoenix", type=Path, required=True, metavar="PYTHON")
    parser.add_argument("--presidio", type=Path, required=True, metavar="PYTHON")
    parser.add_argument("--size", type=int, default=50_000)
    parser.add_argument("--phoenix-size", type=int, default=1_000, help="also for both dashboards")
    parser.add_argument("--presidio-size", type=int, default=200)
    parser.add_argument("--loads", type=int, default=5)
    with TemporaryDirectory() as scratch:
        compare(parser.parse_args(), Path(scratch))


if __name__ == "__main__":
    main()
