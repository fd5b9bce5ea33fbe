"""Single requests to a dashboard that a test has started."""

from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2l4dGVlbiBieXRlcyEhIQ==",
}


def ask(server, path, method="GET", **headers):
    if path.endswith("/stream"):
        headers |= WEBSOCKET
    with closing(HTTPConnection(urlsplit(server).netloc)) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse()
