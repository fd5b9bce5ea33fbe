"""The transactional record of conversations, ratings and runs."""
