import numpy as np
import polars as pl

from pipeline.warehouse.engines import parquet


def test_every_row_is_written_once_and_no_row_group_mixes_series(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "MOST_WAITING_ROWS", 150)
    rng = np.random.default_rng(1)
    facts = pl.DataFrame(
        {
            "number": range(1_000),
            "source": rng.choice(["judge", "local"], 1_000, p=[0.1, 0.9]),
            "metric": rng.choice(["utility", "accurate"], 1_000),
        }
    )
    with (path := tmp_path / "facts.parquet").open("wb") as file:
        writer = parquet.FactWriter(file)
        for some in (facts.clear(), *facts.iter_slices(70)):
            writer.add(some)
        writer.finish()
    groups = list(parquet.row_groups(path))
    assert pl.concat(groups).sort("number").equals(facts)
    assert {group.n_unique(["source", "metric"]) for group in groups} == {1}
    assert max(group.height for group in groups) <= 150 + 70
