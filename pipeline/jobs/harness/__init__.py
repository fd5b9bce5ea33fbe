"""Tries variants of the judge on a frozen goldset, apart from production."""
