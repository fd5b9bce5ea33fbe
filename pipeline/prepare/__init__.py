"""Pure functions from raw conversations to de-identified, measured ones."""
