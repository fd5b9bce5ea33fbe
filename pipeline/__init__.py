"""From an export of conversations to stored ratings, facts and reports."""
