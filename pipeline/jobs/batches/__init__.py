"""Judging through the Batch API, by hand or on the server."""
