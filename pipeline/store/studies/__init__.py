"""Blind studies, with their cases and votes."""
