"""From stored rows to facts."""
