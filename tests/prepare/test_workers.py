import subprocess
import sys

from tests.support.workspace import chat

# As the command does it. In a process of its own, since a head start tunes the whole process.
RUN = """
import multiprocessing, sys
from pathlib import Path
from pipeline.prepare import workers

workers.PROCESSES_FROM_BYTES, workers.WORKERS = 0, 2
folder, file = map(Path, sys.argv[1:])
with workers.head_start([file]):
    print(len(multiprocessing.active_children()))
    from pipeline.ingest.sources import find_sources
    from pipeline.project import Project
    from pipeline.run import run

    project = Project(folder)
    project.itself = project  # only the collector could free it
    print(run(project, find_sources([file], project.settings)).new)
    print(len(multiprocessing.active_children()))
"""


def test_workers_with_a_head_start_do_the_run_and_the_store_is_closed_at_exit(workspace):
    path = workspace.write([chat(f"c{n}") for n in range(9)])
    said = subprocess.check_output([sys.executable, "-c", RUN, workspace.folder, path], text=True)
    assert said.split() == ["2", "9", "0"]
    assert not (workspace.folder / ".chatgauge/store.sqlite-wal").exists()
