"""A small OpenID Connect provider on loopback. It signs in whoever types an email address."""

import json
import secrets
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "chatgauge", "the-client-secret-of-the-tests"
FORM = """<form method="post"><label>Email <input name="email"></label>
<label><input type="checkbox" name="verified" checked> Verified</label><button>Go</button></form>"""


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ECKey.generate_key("P-256", auto_kid=True)
        self.claims_by_code = {}
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, path = self.server.url, urlsplit(self.path).path
        if path == "/.well-known/openid-configuration":
            self._json(
                issuer=url,
                authorization_endpoint=f"{url}/authorize",
                token_endpoint=f"{url}/token",
                jwks_uri=f"{url}/keys",
                id_token_signing_alg_values_supported=["ES256"],
            )
        elif path == "/keys":
            self._json(keys=[self.server.key.as_dict(private=False)])
        else:
            self._send(200, {"Content-Type": "text/html"}, FORM)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self._token(form["code"])
            return
        asked, code = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_hex()
        self.server.claims_by_code[code] = {
            "sub": form["email"],
            "email": form["email"],
            "email_verified": "verified" in form,
            "nonce": asked["nonce"],
        }
        answer = urlencode({"code": code, "state": asked["state"]})
        self._send(303, {"Location": f"{asked['redirect_uri']}?{answer}"})

    def _token(self, code):
        client = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {client}":
            self._send(401, {})
            return
        now, key = int(time.time()), self.server.key
        claims = {"iss": self.server.url, "aud": CLIENT_ID, "iat": now, "exp": now + 300}
        claims |= self.server.claims_by_code.pop(code)
        token = jwt.encode({"alg": "ES256", "kid": key.kid}, claims, key)
        self._json(access_token="unused", token_type="Bearer", id_token=token)

    def _json(self, **fields):
        self._send(200, {"Content-Type": "application/json"}, json.dumps(fields))

    def _send(self, status, headers, body=""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
