"""The shapes in which model APIs and frameworks write messages. Nothing here rejects a record."""
