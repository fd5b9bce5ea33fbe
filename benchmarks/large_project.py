"""A large project in minutes: the demo, copied under new ids and users over a year.

The copies' text repeats, which flatters the warehouse's compression and the search index.
"""

import sqlite3
from contextlib import closing
from datetime import date
from hashlib import sha256
from shutil import copytree, ignore_patterns, rmtree

import polars as pl

from pipeline.demo import build_demo
from pipeline.jobs.local_judge import update_local_judge
from pipeline.jobs.publish import current_manifest, publish, storage_of, warehouse_folder
from pipeline.project import Project
from pipeline.sample.generate import Scenario
from pipeline.store.search import catch_up

DAYS = 365
JUDGED_COPY, LABELLED_COPY = 4, 25  # one in so many


def build(folder, size):
    project = build_demo(folder, scenario := Scenario())
    with closing(sqlite3.connect(project.data_folder / "store.sqlite")) as store, store:
        store.create_function("another_user", 2, another_user)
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
            changes["user_id"] = f"another_user(user_id, {copy})"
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


def another_user(user_id, copy):
    return user_id and sha256(f"{user_id} {copy}".encode()).hexdigest()[: len(user_id)]


def copy_rows(store, table, changes, condition="true"):
    columns = [changes.get(c[1], f'"{c[1]}"') for c in store.execute(f"PRAGMA table_info({table})")]
    rows = f"SELECT {', '.join(columns)} FROM first_{table} WHERE {condition}"
    store.execute(f"INSERT INTO {table} {rows}")


def multiply_facts(source, folder, times):
    """A copy of a project whose warehouse alone has `times` the traffic, and the same sample."""
    copytree(source, folder, ignore=ignore_patterns("warehouse"))
    manifest, files = current_manifest(original := Project(source)), warehouse_folder(original)

    def copies(names):
        tables = {table: pl.read_parquet(files / name) for table, name in names.items()}
        days = tables["conversation_facts"]["day"].unique().sort().to_list()
        for copy in range(times):
            later = pl.col("day").replace(days, days[copy:] + days[:copy])  # scattered, as above
            yield {t: copy_facts(f.with_columns(later), copy, times) for t, f in tables.items()}

    months = (([date.fromisoformat(f"{m}-01")], copies(n)) for m, n in manifest.months.items())
    storage_of(Project(folder)).replace(None, manifest, months)


def copy_facts(facts, copy, times):
    if "source" in facts:
        is_sample = pl.col("source") == "judge"
        facts = facts.with_columns(pl.col("weight") * pl.when(is_sample).then(times).otherwise(1))
        facts = facts.filter(pl.col("source").is_in(["local", "outcome"]) | (copy == 0))
    if not copy:
        return facts
    return facts.with_columns(
        pl.selectors.by_name("id", "conversation_id", require_all=False) + f"-{copy}",
        (pl.selectors.by_name("user_key", require_all=False).hash(copy) // 16).cast(pl.Int64),
    )
