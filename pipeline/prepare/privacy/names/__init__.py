"""Finds people's names by rule."""
