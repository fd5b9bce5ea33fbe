"""Summing users in random groups must tell what summing each user tells."""

from datetime import date

import numpy as np
import polars as pl
import pytest

from pipeline.analysis.estimates import ratio
from pipeline.model.filters import Filters
from pipeline.warehouse.engines.duck import Duck
from pipeline.warehouse.queries import users
from pipeline.warehouse.queries.intents import flagged_sums, share_sums
from pipeline.warehouse.queries.observations import SIGNALS
from pipeline.warehouse.queries.scores import mean_sums
from pipeline.warehouse.reader import Warehouse
from pipeline.warehouse.tables import conversation_facts, schema_of

TURNS = next(one for one in SIGNALS if one.metric == "turns")
QUERIES = {
    "means": lambda warehouse: mean_sums(warehouse, [TURNS], Filters(), by="intent"),
    "flags": lambda warehouse: flagged_sums(warehouse, Filters()),
    "shares": lambda warehouse: share_sums(warehouse, Filters()),
}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    """Users with habits, some of them heavy. One user has an intent to themselves."""
    rng, people = np.random.default_rng(3), 40_000
    who = np.repeat(np.arange(people), rng.geometric(0.3, people))
    intents = rng.choice(["common", "rare"], people, p=[0.98, 0.02]).astype(object)
    intents[0] = "lone"
    facts = pl.DataFrame(
        {
            "user_key": rng.integers(0, 1 << 60, people)[who],
            "intent": intents[who].tolist(),
            "turns": rng.poisson(rng.gamma(2, 2, people)[who]),
            "flagged": rng.random(len(who)) < rng.beta(1, 4, people)[who],
        }
    ).with_columns(day=date(2026, 3, 1))
    path = tmp_path_factory.mktemp("facts") / "facts.parquet"
    empty = pl.DataFrame(schema=schema_of(conversation_facts))
    pl.concat([empty, facts], how="diagonal").write_parquet(path)
    return Warehouse(None, Duck({conversation_facts.name: [path]}, None).fetch)


@pytest.mark.parametrize("name", QUERIES)
def test_groups_give_the_same_means_and_nearly_the_same_errors(warehouse, name, monkeypatch):
    def estimates():
        rows = QUERIES[name](warehouse).iter_rows(named=True)
        return {row["intent"]: ratio(row, step=1) for row in rows}

    grouped = estimates()
    monkeypatch.setattr(users, "GROUPED_FROM", 10**9)
    exact = estimates()
    assert grouped["common"].error != exact["common"].error
    for intent, one in exact.items():
        assert (grouped[intent].value, grouped[intent].n) == (pytest.approx(one.value), one.n)
        assert grouped[intent].clusters == pytest.approx(one.clusters, rel=0.15)
        assert grouped[intent].too_few == one.too_few
    for intent in ("common", "rare"):
        assert grouped[intent].error == pytest.approx(exact[intent].error, rel=0.08)
