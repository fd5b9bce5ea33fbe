"""A scheduler and two workers, each a process, as `dask scheduler` and `dask worker` start them."""

import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from pipeline.jobs import load
from pipeline.model.engine_settings import ClusterSettings
from pipeline.model.errors import ChatgaugeError
from pipeline.model.key import Key
from pipeline.model.privacy_settings import PrivacySettings
from tests.support.workspace import Workspace, chat

SECRET = "walrus@example.com"
RECORDS = [chat(f"c{n}", f"Parcel {n} is late. Write to {SECRET}.", "Sorry.") for n in range(20)]


@dataclass
class Cluster:
    address: str
    folder: Path  # of its logs and scratch files
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    import distributed

    folder = tmp_path_factory.mktemp("cluster")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    # Dask would spend half a minute calling a dead worker.
    env = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
    with (folder / "log").open("w") as log:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, env=env)

        work = "--no-nanny", "--nthreads", "1", "--host", "127.0.0.1", "--local-directory", folder
        scheduler = start("scheduler", "--host", address)
        workers = [start("worker", address, *work, "--death-timeout", "120") for _ in range(2)]
    try:
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, folder, scheduler, workers)
    finally:
        for process in (scheduler, *workers):
            process.kill()
            process.wait()


@pytest.fixture
def on_cluster(cluster, workspace, monkeypatch):
    monkeypatch.setenv("CHATGAUGE_KEY", "one key for both projects")
    monkeypatch.setattr(load, "BATCH_ROWS", 2)
    monkeypatch.setattr("pipeline.prepare.cluster.CHECK_EVERY_SECONDS", 0.1)
    workspace.configure(f'[cluster]\naddress = "{cluster.address}"')
    return workspace


def kill_after_the_first_batch(process, monkeypatch):
    def save_then_kill(*arguments):
        process.kill()
        return save(*arguments)

    save = load.save_conversations
    monkeypatch.setattr(load, "save_conversations", save_then_kill)


def test_a_failed_batch_is_reported_without_its_text(cluster):
    from pipeline.prepare.cluster import cluster_workers

    settings = ClusterSettings(address=cluster.address)
    with (
        pytest.raises(ChatgaugeError, match="AttributeError") as fault,
        cluster_workers(settings) as workers,
    ):
        workers.submit([SECRET], Key(b"key"), PrivacySettings())()
    assert SECRET not in str(fault.value)


# From here on, each test leaves less of the cluster to the next.
def test_it_stores_what_one_machine_does_though_a_worker_dies(
    cluster, on_cluster, tmp_path, monkeypatch
):
    (alone := Workspace(tmp_path / "alone")).load(RECORDS)
    kill_after_the_first_batch(cluster.workers[0], monkeypatch)
    on_cluster.load(RECORDS)

    assert on_cluster.exported("conversations") == alone.exported("conversations")
    assert on_cluster.facts() == alone.facts()
    files = [path for path in cluster.folder.rglob("*") if path.is_file()]
    assert b"walrus" not in b"".join(path.read_bytes() for path in files)


def test_with_no_worker_left_the_run_stops_and_keeps_what_it_stored(
    cluster, on_cluster, monkeypatch
):
    on_cluster.add_settings("wait_seconds = 0.5")
    cluster.workers[0].kill()
    kill_after_the_first_batch(cluster.workers[1], monkeypatch)
    result = on_cluster.attempt("run", on_cluster.write(RECORDS))
    assert (result.code, "no worker for 0.5 seconds" in result.err) == (1, True)

    on_cluster.configure("")
    on_cluster.load(RECORDS)
    account = on_cluster.json("status")["runs"][0]["account"]
    assert account["duplicates"] >= 2
    assert account["duplicates"] + account["new"] == len(RECORDS)


def test_a_scheduler_that_dies_or_is_down_is_named(cluster, on_cluster, monkeypatch):
    from pipeline.prepare.cluster import _Cluster

    monkeypatch.setattr(_Cluster, "await_threads", lambda _: cluster.scheduler.kill() or 1)
    for seconds, words in ((5, "Lost the Dask scheduler"), (0.1, "reach the Dask scheduler")):
        monkeypatch.setattr("pipeline.prepare.cluster.CONNECT_SECONDS", seconds)
        result = on_cluster.attempt("run", on_cluster.write(RECORDS))
        assert (result.code, f"{words} at {cluster.address}" in result.err) == (1, True), result.err
