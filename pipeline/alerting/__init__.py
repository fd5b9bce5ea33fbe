"""What is done about alerts: sending and acknowledging."""
