"""Reads CSV, TSV, XLSX, Parquet and SQL: conversations, labels and surveys."""
