"""Has the LLM score conversations, within the budget."""
