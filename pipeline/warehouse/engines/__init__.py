"""What differs between Parquet files, PostgreSQL and ClickHouse."""
