"""Finds the personal values that no rule explains."""
