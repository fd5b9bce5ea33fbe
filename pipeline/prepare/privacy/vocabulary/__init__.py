"""What is known of a word apart from the conversation."""
