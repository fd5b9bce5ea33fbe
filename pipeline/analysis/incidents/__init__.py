"""Finds where and when a project's series left their own recent level."""
