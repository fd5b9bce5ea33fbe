"""Picks the engine that a warehouse's URL names."""

from collections.abc import Callable, Iterable

import polars as pl
from sqlalchemy import URL

from pipeline.model.errors import ChatgaugeError
from pipeline.model.extras import needing_extra
from pipeline.model.metric import Metric
from pipeline.warehouse.reader import Storage
from pipeline.warehouse.tables import conversation_facts, metadata, schema_of


def server_at(url: URL, metrics: Iterable[Metric], project: Callable[[], str]) -> Storage:
    schemas = {name: schema_of(table) for name, table in metadata.tables.items()}
    for metric in metrics:
        schemas[conversation_facts.name][metric.name] = pl.Int64 if metric.scale else pl.String
    if url.get_backend_name() == "postgresql":
        with needing_extra("postgres"):
            from pipeline.warehouse.engines.postgres import PostgresTables
        return PostgresTables(url, schemas, project)
    if url.get_backend_name() in ("clickhouse", "clickhousedb", "chdb"):
        with needing_extra("clickhouse"):
            from pipeline.warehouse.engines.clickhouse import ClickHouseTables
        return ClickHouseTables(url, schemas, project)
    raise ChatgaugeError(
        "The warehouse's URL must begin with postgresql://, clickhouse:// or chdb://. "
        "Without one, the warehouse is in Parquet files."
    )
