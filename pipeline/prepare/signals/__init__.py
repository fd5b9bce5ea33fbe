"""What a conversation shows without an LLM."""
