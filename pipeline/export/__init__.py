"""Writes what a project holds to a file."""
