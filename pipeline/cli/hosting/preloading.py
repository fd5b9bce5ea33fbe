"""Has the browser fetch and compile the chart library while the page is still starting."""

from pathlib import Path

import streamlit
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Streamlit asks for it only once a chart has arrived, and it is the largest script by far.
_CHART_SCRIPTS = "static/js/PlotlyChart.*.js"


class Preloading:
    def __init__(self, app: ASGIApp) -> None:
        self._app, served = app, Path(streamlit.__file__).with_name("static")
        paths = (path.relative_to(served).as_posix() for path in served.glob(_CHART_SCRIPTS))
        self._links = [f"<./{path}>; rel=modulepreload" for path in paths]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_links(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 200:
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    for link in self._links:
                        headers.append("link", link)
            await send(message)

        await self._app(scope, receive, send_with_links)
