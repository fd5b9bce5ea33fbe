"""Sends spans to Phoenix as OTLP over HTTP. It runs in Phoenix's environment.

python phoenix_ingest.py URL DATABASE < SPANS.json

It prints the seconds until the last span can be read from the database.
"""

import json
import sqlite3
import sys
import time
from random import randbytes
from urllib.request import Request, urlopen

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

SPANS_A_REQUEST, PATIENCE_SECONDS = 1_000, 60


def send(url, spans):
    export = ExportTraceServiceRequest()
    listed = export.resource_spans.add().scope_spans.add().spans
    for seconds, attributes in spans:
        listed.add(
            name="exchange",
            trace_id=randbytes(16),
            span_id=randbytes(8),
            start_time_unix_nano=seconds * 10**9,
            end_time_unix_nano=(seconds + 2) * 10**9,
            attributes=[{"key": k, "value": {"string_value": v}} for k, v in attributes.items()],
            status={"code": "STATUS_CODE_OK"},
        )
    headers = {"Content-Type": "application/x-protobuf"}
    urlopen(Request(f"{url}/v1/traces", export.SerializeToString(), headers)).close()


def wait_until_readable(database, count):
    store, landed, since = sqlite3.connect(f"file:{database}?mode=ro", uri=True), 0, time.time()
    while (now := store.execute("SELECT count(*) FROM spans").fetchone()[0]) < count:
        if now > landed:
            landed, since = now, time.time()
        assert time.time() - since < PATIENCE_SECONDS, f"Only {now} of {count} spans landed."
        time.sleep(0.1)


def main(url, database):
    spans, started = json.load(sys.stdin), time.perf_counter()
    for first in range(0, len(spans), SPANS_A_REQUEST):
        send(url, spans[first : first + SPANS_A_REQUEST])
    wait_until_readable(database, len(spans))
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
