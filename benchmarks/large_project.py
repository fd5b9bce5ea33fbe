"""A large project in minutes: the demo, copied under new ids and users over a year.

The copies' text repeats, which flatters the warehouse's compression and the search index.
"""

import sqlite3
from contextlib import closing
from shutil import rmtree

from pipeline.demo import build_demo
from pipeline.jobs.local_judge import update_local_judge
from pipeline.jobs.publish import publish, warehouse_folder
from pipeline.sample.generate import Scenario
from pipeline.store.search import catch_up

DAYS = 365
JUDGED_COPY, LABELLED_COPY = 4, 25  # one in so many


def build(folder, size):
    project = build_demo(folder, scenario := Scenario())
    with closing(sqlite3.connect(project.data_folder / "store.sqlite")) as store, store:
        store.execute("PRAGMA cache_size = -1000000")
        for table in ("conversation", "transcript", "rating"):
            store.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
        [[count]] = store.execute("SELECT count(*) FROM conversation")
        for copy in range(1, -(-size // count)):
            # Scattered: copies on one day would blow its luck up into an incident.
            back = f"(sample_rank / {copy}) % {DAYS}"
            day = f"date('{scenario.last_day}', '-' || ({back}) || ' days')"
            earlier = f"{day} || substr(placed_at, 11)"
            changes = {name: f"'{copy:04}' || {name}" for name in ("id", "conversation_id")}
            changes |= dict.fromkeys(["started_at", "placed_at"], earlier)
            changes |= dict.fromkeys(["sample_rank", "review_rank"], "abs(random() / 128)")
            changes["user_id"] = f"'{copy:04}' || substr(user_id, 5)"
            sources = ["judge"] * (copy % JUDGED_COPY == 0) + ["human"] * (
                copy % LABELLED_COPY == 0
            )
            copy_rows(store, "conversation", changes)
            copy_rows(store, "transcript", changes)
            for source in sources:
                copy_rows(store, "rating", changes, f"source = '{source}'")
    rmtree(warehouse_folder(project))
    publish(project)
    update_local_judge(project)
    catch_up(project.store)


def copy_rows(store, table, changes, condition="true"):
    columns = [changes.get(c[1], f'"{c[1]}"') for c in store.execute(f"PRAGMA table_info({table})")]
    rows = f"SELECT {', '.join(columns)} FROM first_{table} WHERE {condition}"
    store.execute(f"INSERT INTO {table} {rows}")
