"""The shapes in which model APIs and frameworks write messages."""
