"""The parts of the Conversations page."""
