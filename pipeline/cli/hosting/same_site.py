"""Keeps other sites out of the dashboard, and the dashboard's pages away from other sites.

Streamlit's server.allowedHosts leaves out downloads and uploads. Its own check of the Origin
lets in every port of this machine, and asks an outside service for the machine's address.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HEADERS = {
    # Streamlit and plotly need inline code. No source here is another host.
    "content-security-policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "form-action 'self'; frame-ancestors 'self'",
    "referrer-policy": "same-origin",
}


def origin_of(url: str) -> str:
    return "{}://{}".format(*urlsplit(url))


def refusal(scope: Scope, response: Response) -> ASGIApp:
    return WebSocketClose(1008) if scope["type"] == "websocket" else response


@dataclass
class SameSite:
    app: ASGIApp
    hosts: Collection[str]
    public_origin: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(message)
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and not self._is_ours(Headers(scope=scope)):
            words = (
                "This dashboard is not served at this address. See dashboard.url in its settings."
            )
            app = refusal(scope, PlainTextResponse(words, 403))
        await app(scope, receive, send_with_headers)

    def _is_ours(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        origin = self.public_origin or f"http://{host}"
        with suppress(ValueError):
            is_our_host = "@" not in host and urlsplit(f"//{host}").hostname in self.hosts
            return is_our_host and headers.get("origin", origin) == origin
        return False

    def _add_headers(self, message: Message) -> None:
        # Behind a proxy, Streamlit cannot know that the browser speaks HTTPS.
        if self.public_origin and self.public_origin.startswith("https:"):
            message["headers"] = [
                (name, value + b"; Secure" if name == b"set-cookie" else value)
                for name, value in message["headers"]
            ]
        MutableHeaders(scope=message).update(_HEADERS)
