"""Learns, assigns, names and corrects intents."""
