"""With login on, a request reaches Streamlit only from someone who has a role.

A check inside the pages would leave downloads, uploads and the session itself open.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, unquote, urlencode, urlsplit

from jinja2 import Template
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.auth_util import encode_provider_token, get_cookie_with_chunks
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from pipeline.cli.hosting.login import Login
from pipeline.cli.hosting.same_site import refusal
from pipeline.model.errors import ChatgaugeError
from pipeline.model.team_settings import UNREADABLE_ROLES
from pipeline.project import Project

_HEALTH = "/_stcore/health"
_OPEN_TO_ALL = ("/auth/login", "/auth/logout", "/oauth2callback", _HEALTH)
_WANTED_COOKIE = "chatgauge_wanted"
_WANTED_SECONDS = 600
_PAGE = Template((files(__package__) / "door.html").read_text(encoding="utf-8"), autoescape=True)


@dataclass
class Door:
    app: ASGIApp
    folder: Path
    login: Login

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        base = urlsplit(self.login.url).path
        if (path := scope["path"].removeprefix(base)) == _HEALTH:
            scope = {**scope, "path": base + path}  # a probe need not know the public path

        async def send_uncached(message: Message) -> None:
            # A cache in the proxy would hand one person's download to the next.
            if message["type"] == "http.response.start" and not path.startswith("/static/"):
                MutableHeaders(scope=message)["cache-control"] = "no-store"
            await send(message)

        answer = self._own_answer(HTTPConnection(scope), path)
        return await (refusal(scope, answer) if answer else self.app)(scope, receive, send_uncached)

    def _own_answer(self, request: HTTPConnection, path: str) -> Response | None:
        if path in _OPEN_TO_ALL:
            return None
        if path == "/sign-in":
            return self._to_provider(request.query_params.get("next", ""))
        try:
            visitor = Project(self.folder).settings.dashboard.visitor(self._claims(request))
        except ChatgaugeError:
            return HTMLResponse(_PAGE.render(words=UNREADABLE_ROLES), 503)
        if not visitor.role:
            wanted = urlencode({"next": f"{path}?{request.url.query}".removesuffix("?")})
            link = f"{self.login.url}/sign-in?{wanted}"
            page = _PAGE.render(words=visitor.refusal, link=link, is_known=bool(visitor.email))
            return HTMLResponse(page, 403 if visitor.email else 401)
        if path.startswith("/_stcore/upload_file") and not visitor.may("admin"):
            return Response("Uploading takes the admin role.", 403)
        if path in ("", "/") and _WANTED_COOKIE in request.cookies:
            return self._back_to(unquote(request.cookies[_WANTED_COOKIE]))
        return None

    def _claims(self, request: HTTPConnection) -> dict[str, object]:
        def cookie(name: str) -> bytes | None:
            value = request.cookies.get(name, "")
            return decode_signed_value(self.login.cookie_secret, name, value)

        return dict(json.loads(get_cookie_with_chunks(cookie, USER_COOKIE_NAME) or "{}"))

    def _to_provider(self, wanted: str) -> Response:
        """Streamlit comes back to the first page, so a shared link waits in a cookie."""
        token = encode_provider_token("default")
        response = RedirectResponse(f"{self.login.url}/auth/login?provider={token}")
        response.set_cookie(_WANTED_COOKIE, quote(wanted, safe=""), _WANTED_SECONDS, httponly=True)
        return response

    def _back_to(self, wanted: str) -> Response:
        response = RedirectResponse(f"{self.login.url}/{wanted.lstrip('/')}")
        response.delete_cookie(_WANTED_COOKIE)
        return response
