"""Simulated support chats of Snorkelbean, a made-up seller of coffee and connected brewers."""
