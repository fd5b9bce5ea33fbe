"""Databases for tests, and a switch that puts every project of the suite on them.

CHATGAUGE_TEST_ENGINES="store=postgres warehouse=clickhouse" uv run pytest
"""

import os
from datetime import UTC
from functools import cache
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from pipeline.model.engine_settings import DatabaseSettings
from pipeline.model.progress import no_progress
from pipeline.project import Project
from pipeline.store.copying import copy_store
from pipeline.store.database import Store

POSTGRES = os.environ.get("CHATGAUGE_TEST_POSTGRES")
SWITCH = dict(word.split("=") for word in os.environ.get("CHATGAUGE_TEST_ENGINES", "").split())
_RUN = os.environ.setdefault("CHATGAUGE_TEST_RUN", uuid4().hex[:8])

needs_postgres = pytest.mark.skipif(not POSTGRES, reason="Set $CHATGAUGE_TEST_POSTGRES to a URL.")


def postgres_url(name=None):
    """Of a schema of its own."""
    name = name or f"test_{uuid4().hex}"
    sql(POSTGRES, f"CREATE SCHEMA IF NOT EXISTS {name}")
    url = make_url(POSTGRES).update_query_dict({"options": f"-csearch_path={name}"})
    return url.render_as_string(hide_password=False)


def clickhouse_url(name=None):
    """Of a database of its own, in this process's memory."""
    name = name or f"test_{uuid4().hex}"
    chdb().command(f"CREATE DATABASE IF NOT EXISTS {name}")
    return f"chdb://memory/{name}"


@cache
def chdb():
    import clickhouse_connect

    return clickhouse_connect.get_client(interface="chdb")


def sql(url, statement):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def switch_engines():
    """From now on, a project that names no server gets those of the switch."""
    plain = Project.__init__

    def on_other_engines(project, *arguments):
        plain(project, *arguments)
        if not (project.settings.store.is_server or project.settings.warehouse.is_server):
            project.settings = project.settings.model_copy(update=_addresses(project))

    Project.__init__ = on_other_engines


def switch_in_child_processes(folder):
    """Python imports a module of this name as it starts."""
    code = "from tests.support.engines import switch_engines\nswitch_engines()\n"
    (folder / "sitecustomize.py").write_text(code)
    os.environ["PYTHONPATH"] = os.pathsep.join([str(folder), str(Path(__file__).parents[2])])


def _addresses(project):
    name = f"test_{sha256(bytes(project.folder)).hexdigest()[:24]}_{_RUN}"
    urls = {part: _url(engine, name) for part, engine in SWITCH.items()}
    # A folder that was copied has its original's note, and needs a copy of that store.
    if "store" in urls:
        note = project.data_folder / "test-store"
        if note.exists() and note.read_text() != urls["store"]:
            old, new = (Store(make_url(url), UTC) for url in (note.read_text(), urls["store"]))
            with old.read() as source, new.write() as target:
                copy_store(source, target, no_progress)
            note.unlink()
        if not note.exists():
            note.write_text(urls["store"])
    return {part: DatabaseSettings(url=url) for part, url in urls.items()}


@cache
def _url(engine, name):
    return {"postgres": postgres_url, "clickhouse": clickhouse_url}[engine](name)
