"""Finds street addresses."""
