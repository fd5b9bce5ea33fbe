"""People's labels: dealing conversations to reviewers, and saving what they say."""
