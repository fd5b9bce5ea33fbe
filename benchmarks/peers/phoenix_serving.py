"""Serves Phoenix on loopback alone, with nothing sent out. It runs in an environment of its own.

python phoenix_serving.py FOLDER PORT
"""

import os
import sys


async def stay_closed(_):
    pass


def main(folder, port):
    os.environ.update(
        PHOENIX_WORKING_DIR=folder,
        PHOENIX_SQL_DATABASE_URL=f"sqlite:///{folder}/phoenix.db",
        PHOENIX_HOST="127.0.0.1",
        PHOENIX_PORT=port,
        PHOENIX_TELEMETRY_ENABLED="false",
        PHOENIX_ALLOW_EXTERNAL_RESOURCES="false",
        PHOENIX_DISABLE_AGENT_ASSISTANT="true",
        PHOENIX_MAX_SPANS_QUEUE_SIZE="1000000",  # so that no request is turned away
    )
    from phoenix.server.grpc_server import GrpcServer
    from phoenix.server.main import main as phoenix

    # Its gRPC listener takes every interface, whatever the host.
    GrpcServer.__aenter__ = stay_closed
    sys.argv = ["phoenix", "serve"]
    phoenix()


if __name__ == "__main__":
    main(*sys.argv[1:])
