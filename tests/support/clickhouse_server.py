"""ClickHouse's HTTP interface on loopback, in front of its real engine, chDB."""

from base64 import b64encode
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import clickhouse_connect
from clickhouse_connect.driver.exceptions import ClickHouseError

from pipeline.warehouse.engines.dialects import CLICKHOUSE_SETTINGS
from tests.support.engines import clickhouse_url
from tests.support.loopback import LoopbackServer

PASSWORD = "walrus-secret"


class ClickHouseServer(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler)
        self.engine = clickhouse_connect.get_client(dsn=clickhouse_url())
        self.url = f"clickhouse://writer:{PASSWORD}@127.0.0.1:{self.server_port}/any?compress=false"
        self.fails_on = None  # words of the statements at which the connection drops


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        options, body = dict(parse_qsl(urlsplit(self.path).query)), self._body()
        if "query" in options:
            body = options["query"].encode() + b"\n" + body
        if self.server.fails_on and self.server.fails_on.encode() in body:
            return
        login = b64encode(f"writer:{PASSWORD}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {login}":
            self._answer(403, b"Code: 516. DB::Exception: writer: Authentication failed.")
            return
        try:
            self._answer(200, self._run(body, options))
        except ClickHouseError as error:
            self._answer(500, str(error).encode())

    do_GET = do_POST

    def _run(self, body, options):
        statement, _, data = body.partition(b"\n")
        words = statement.decode().split()
        if words[:1] == ["INSERT"] and words[-2] == "FORMAT":
            self.server.engine.raw_insert(words[2], insert_block=data, fmt=words[-1])
            return b""
        settings = {name: options[name] for name in CLICKHOUSE_SETTINGS if name in options}
        return self.server.engine.raw_query(body.decode(), settings=settings)

    def _body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def _answer(self, status, payload):
        self.send_response(status)
        if status != 200:
            self.send_header("X-ClickHouse-Exception-Code", "1")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
