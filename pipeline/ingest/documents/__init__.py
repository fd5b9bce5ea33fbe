"""Reads JSON and JSON Lines, in each format that is recognised by its content."""
