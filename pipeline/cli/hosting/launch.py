"""Starts Streamlit with chatgauge's settings and nobody else's."""

import gc
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from streamlit import config
from streamlit.cli_util import open_browser

from pipeline.cli.hosting.door import Door
from pipeline.cli.hosting.login import login_for
from pipeline.cli.hosting.same_site import SameSite, origin_of
from pipeline.cli.output import say
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import PROJECT_VARIABLE
from pipeline.prepare.workers import OBJECTS_BETWEEN_COLLECTIONS
from pipeline.project import Project

USUAL_PORT = 8501
_ROOT = Path(__file__).parents[3]
_APP = _ROOT / "dashboard" / "app.py"

_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "logger.enableRich": False,
    "logger.hideWelcomeMessage": True,  # it looks up this machine's address at an outside service
    "logger.level": "warning",
    "runner.postScriptGC": False,  # it would add a tenth of a second to every click
    "server.fileWatcherType": "none",
    "server.headless": True,
}


def serve(project: Project, host: str | None, port: int | None, opens_browser: bool) -> None:
    host = host or project.settings.dashboard.host
    login = login_for(project, host)
    _ignore_other_settings()
    hosts = {"127.0.0.1", "::1", "localhost", host}
    options = {**_OPTIONS, "server.address": host}
    behind = []
    if login:
        public = urlsplit(login.url)
        hosts.add(str(public.hostname))
        behind.append(Middleware(Door, project.folder, login))
        options["server.baseUrlPath"] = public.path
        options["server.corsAllowedOrigins"] = [origin_of(login.url)]
        port = port or USUAL_PORT  # the proxy and the provider would not find the next free one
    if port:
        options["server.port"] = port

    @asynccontextmanager
    async def announce(_: st.App) -> AsyncIterator[None]:
        own = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
        url = login.url if login else own
        how = f"with login, listening on {own}" if login else "for this machine only"
        say(f"The dashboard is at {url} ({how}). Ctrl+C stops it.")
        if opens_browser:
            open_browser(url)
        yield

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    os.environ[PROJECT_VARIABLE] = str(project.folder)
    sys.argv = [str(_APP)]  # Streamlit takes it for the app's own script
    app = st.App(
        _APP,
        secrets={"auth": {**login.for_streamlit()}} if login else None,
        middleware=[Middleware(SameSite, hosts, origin_of(login.url) if login else None), *behind],
        lifespan=announce,
    )
    try:
        with suppress(KeyboardInterrupt):
            app.run(config=options)
    except OSError as error:
        raise ChatgaugeError(f"Cannot listen on {host}: {error.strerror}.") from None


def _ignore_other_settings() -> None:
    """What someone set for their other Streamlit apps could open a route or fetch a font."""
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    # Beside the app once the package is installed; at the root in a checkout.
    folder = _APP.with_name(".streamlit")
    theme = (folder if folder.exists() else _ROOT / ".streamlit") / "config.toml"
    config.get_config_files = lambda file_name: [str(theme)] if file_name == theme.name else []
