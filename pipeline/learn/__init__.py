"""The text learner, and the intents that it assigns."""
