"""The web server around the dashboard: where it listens, and whom it lets in."""
