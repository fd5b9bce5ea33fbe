"""A reverse proxy on loopback that speaks HTTPS to the browser, as a team would set one up."""

import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

HOST = "quality.localhost"  # browsers keep every name under localhost on this machine
_CHUNK = 65536


class Proxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.origin, self.dashboard_port = f"https://{HOST}:{self.server_address[1]}", None
        (pem := folder / "proxy.pem").write_bytes(_self_signed())
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(pem)
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(BaseRequestHandler):
    def handle(self):
        with (
            suppress(OSError),
            self.server.tls.wrap_socket(self.request, server_side=True) as browser,
            socket.create_connection(("127.0.0.1", self.server.dashboard_port)) as dashboard,
        ):
            other_end = {browser: dashboard, dashboard: browser}
            while True:
                for end in select(list(other_end), [], [])[0]:
                    if not (data := end.recv(_CHUNK)):
                        return
                    other_end[end].sendall(data)


def _self_signed():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={HOST}")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
    certificate = draft.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    return certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
