"""An OpenAI-compatible server on loopback, which answers as a test tells it to."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.loopback import LoopbackServer


class Request:
    def __init__(self, headers, body):
        self.headers = headers
        self.body = body
        self.schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        self.prompt = "\n".join(message["content"] for message in body["messages"])

    @property
    def conversation(self):
        return json.JSONDecoder().raw_decode(self.body["messages"][-1]["content"])[0][
            "conversation"
        ]

    def answers(self, **verdicts):
        """The best verdict on each metric, unless another is given."""
        answers = {}
        for name, schema in self.schema["properties"].items():
            allowed = [v for v in schema["properties"]["verdict"]["enum"] if v != "not_applicable"]
            verdict = verdicts.get(name, allowed[-1])
            answers[name] = {
                "reasoning": f"Why {name}.",
                "verdict": verdict,
                "confidence": 0.8,
                "turn": 0 if verdict == allowed[-1] else 2,
            }
        return answers

    def scored(self, **verdicts):
        return self.reply(json.dumps(self.answers(**verdicts)))

    def reply(self, content, finish_reason="stop", refusal=None, prompt_tokens=None):
        message = {"role": "assistant", "content": content, "refusal": refusal}
        usage = {"prompt_tokens": prompt_tokens or len(self.prompt) // 4, "completion_tokens": 200}
        return 200, {
            "choices": [{"message": message, "finish_reason": finish_reason}],
            "usage": usage,
        }


def error(status, message="Something went wrong", code=None):
    return status, {"error": {"message": message, "code": code}}


# By words that the recorded reason has.
FAULTS = {
    "HTTP 500": lambda r: error(500),
    "HTTP 429": lambda r: error(429),
    "cut off": lambda r: r.reply('{"utility": {"reas', finish_reason="length"),
    "refused: I cannot": lambda r: r.reply(None, refusal="I cannot."),
    "was empty": lambda r: r.reply(""),
    "not a chat completion": lambda r: (200, b""),
    "did not fit the schema": lambda r: r.reply("It went well, I think."),
}


class JudgeServer(LoopbackServer, ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self):
        super().__init__(_Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.respond = Request.scored

    def handle_error(self, *_):
        """A killed client leaves half a request."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request := Request(self.headers, body))
        status, answer = self.server.respond(request)
        payload = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        with suppress(ConnectionError):  # the client timed out, or was killed
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_):
        pass
