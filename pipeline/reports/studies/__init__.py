"""What the CLI, the dashboard and the export show of a blind study."""
