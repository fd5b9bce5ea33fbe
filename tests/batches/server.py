"""The Files and Batches API on loopback, beside the judge's chat completions."""

import json
import time
from email import message_from_bytes
from urllib.parse import parse_qs, urlsplit

from tests.support.judge_server import JudgeServer, Request, _Handler, error


def asked(content):
    """A request file's lines, as requests by custom_id."""
    lines = [json.loads(line) for line in content.splitlines()]
    assert {(line["method"], line["url"]) for line in lines} == {("POST", "/v1/chat/completions")}
    return {line["custom_id"]: Request({}, line["body"]) for line in lines}


def subject(request):
    """The id that `chat` wrote into the conversation."""
    return request.conversation[0]["user"].rstrip("?").split()[-1]


def results(content, respond=Request.scored):
    """The output and error files. `respond` gives (status, body), an error's code, or None."""
    output, errors = b"", b""
    for custom_id, request in reversed(asked(content).items()):
        line = {"id": "batch_req", "custom_id": custom_id, "response": None, "error": None}
        match respond(request):
            case str(code):
                errors += _line(line | {"error": {"code": code, "message": "It did not run."}})
            case (200, body):
                output += _line(line | {"response": {"status_code": 200, "body": body}})
            case (status, body):
                errors += _line(line | {"response": {"status_code": status, "body": body}})
    return output, errors


def _line(value):
    return json.dumps(value).encode() + b"\n"


class BatchServer(JudgeServer):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = _BatchHandler
        self.files, self.batches, self.inputs, self.keys = {}, {}, [], []
        self.answers = {}  # by route: what to say instead of doing it

    def finish(self, respond=Request.scored, status="completed"):
        for batch in self.batches.values():
            if batch["status"] in ("in_progress", "cancelling"):
                output, errors = results(self.files[batch["input_file_id"]], respond)
                batch["status"] = status
                batch["output_file_id"] = self.keep(output) if output else None
                batch["error_file_id"] = self.keep(errors) if errors else None

    def subjects(self):
        return [[subject(one) for one in asked(content).values()] for content in self.inputs]

    def keep(self, content):
        self.files[id_ := f"file-{time.monotonic_ns()}"] = content
        return id_

    def create(self, body):
        self.inputs.append(self.files[body["input_file_id"]])
        id_ = f"batch_{len(self.batches)}"
        self.batches[id_] = {**body, "id": id_, "status": "in_progress", "created_at": time.time()}
        return self.batches[id_]


class _BatchHandler(_Handler):
    def do_POST(self):
        if self.path.endswith("/chat/completions"):
            super().do_POST()
            return
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        route = (self.command, *urlsplit(self.path).path.split("/")[2:])
        self.server.keys.append(self.headers["authorization"])
        try:
            status, answer = self.server.answers.get(route) or (200, self._do(route, body))
        except KeyError:
            status, answer = error(404, "Not found")
        payload = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_DELETE = do_POST

    def _do(self, route, body):
        server = self.server
        match route:
            case ("POST", "files"):
                head = f"content-type: {self.headers['content-type']}\r\n\r\n".encode()
                parts = {
                    part.get_param("name", header="content-disposition"): part.get_payload(
                        decode=True
                    )
                    for part in message_from_bytes(head + body).get_payload()
                }
                assert parts["purpose"] == b"batch"
                return {"id": server.keep(parts["file"])}
            case ("GET", "files", id_, "content"):
                return server.files[id_]
            case ("DELETE", "files", id_):
                return {"deleted": bool(server.files.pop(id_))}
            case ("POST", "batches"):
                return server.create(json.loads(body))
            case ("GET", "batches"):  # one to a page, so that a client has to turn pages
                ids = list(reversed(server.batches))
                after = parse_qs(urlsplit(self.path).query).get("after")
                ids = ids[ids.index(after[0]) + 1 :] if after else ids
                return {"data": [server.batches[id_] for id_ in ids[:1]], "has_more": len(ids) > 1}
            case ("GET", "batches", id_):
                return server.batches[id_]
            case ("POST", "batches", id_, "cancel"):
                server.batches[id_]["status"] = "cancelling"
                return server.batches[id_]
