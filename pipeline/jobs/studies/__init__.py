"""The steps of a blind study that write."""
