"""Forgetting users and conversations, and dropping old text."""
