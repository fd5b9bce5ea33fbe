"""Runs `prepare` on a Dask cluster. Raw text and the key go there, sealed against its logs."""

import pickle
import time
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import distributed

from pipeline.model.engine_settings import ClusterSettings
from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.prepared import Prepared, Raw
from pipeline.model.privacy_settings import PrivacySettings
from pipeline.prepare.batch import prepare
from pipeline.prepare.workers import Pending, Workers

# One process reads and stores. More batches than this would only take its memory.
MOST_IN_FLIGHT = 32
CONNECT_SECONDS = 30
CHECK_EVERY_SECONDS = 2

_KEPT = "Run again: what was stored is kept."


@contextmanager
def cluster_workers(settings: ClusterSettings) -> Iterator[Workers]:
    try:
        client: Any = distributed.Client(  # type: ignore[no-untyped-call]
            settings.address, timeout=CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError, TypeError) as error:
        raise ChatgaugeError(
            f"Cannot reach the Dask scheduler at {settings.address}: "
            f"{str(error) or 'no answer'}. Start it, or remove [cluster] to work on this machine."
        ) from None
    try:
        cluster = _Cluster(client, settings)
        threads = cluster.await_threads()
        yield Workers(cluster.submit, min(2 * threads, MOST_IN_FLIGHT))
    finally:
        with suppress(OSError):
            client.close()


class _Sealed:
    """Dask logs a failed task's arguments, and shows them on its dashboard."""

    def __init__(self, *arguments: object) -> None:
        self.release = version("chatgauge")
        self.arguments = pickle.dumps(arguments)


class _Cluster:
    def __init__(self, client: Any, settings: ClusterSettings) -> None:
        self._client = client
        self._settings = settings

    def submit(self, batch: Sequence[Raw], key: Key, privacy: PrivacySettings) -> Pending:
        # An argument stays in memory. Scattered data could be spilled to a worker's disk.
        with self._explained():
            future = self._client.submit(_prepare, _Sealed(batch, key, privacy), pure=False)
        return partial(self._result, future)

    def await_threads(self) -> int:
        """Dask would wait for a worker for ever."""
        deadline = time.monotonic() + self._settings.wait_seconds
        with self._explained():
            while not (threads := sum(self._client.nthreads().values())):
                if time.monotonic() > deadline:
                    raise ChatgaugeError(
                        f"The Dask cluster at {self._settings.address} has had no worker for "
                        f"{self._settings.wait_seconds:g} seconds. Start one. {_KEPT}"
                    )
                time.sleep(0.2)
        return int(threads)

    def _result(self, future: Any) -> list[Prepared]:
        while True:
            with self._explained(), suppress(TimeoutError):
                answer = future.result(CHECK_EVERY_SECONDS)
                break
            self.await_threads()
        if isinstance(answer, str):
            raise ChatgaugeError(f"A Dask worker {answer}. {_KEPT}")
        prepared: list[Prepared] = pickle.loads(answer)
        return prepared

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise ChatgaugeError(
                f"Several Dask workers died on the same batch, perhaps for lack of memory. {_KEPT}"
            ) from None
        except (OSError, CancelledError, distributed.client.ClosedClientError):
            raise ChatgaugeError(
                f"Lost the Dask scheduler at {self._settings.address}. {_KEPT}"
            ) from None
        except (ImportError, RuntimeError):
            raise ChatgaugeError(
                "The Dask cluster could not load the task. Install this release of chatgauge and "
                f"of Dask on the scheduler and on every worker. {_KEPT}"
            ) from None


def _prepare(sealed: _Sealed) -> bytes | str:
    """The prepared batch, or what went wrong. An exception's own words could quote raw text."""
    if (release := version("chatgauge")) != sealed.release:
        return (
            f"has chatgauge {release}, which may mask differently. Install {sealed.release} there"
        )
    try:
        return pickle.dumps(prepare(*pickle.loads(sealed.arguments)))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"met a {type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"
