"""Variants of the judge against a goldset."""
