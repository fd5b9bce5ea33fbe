"""The answers. The CLI and the dashboard both call these, so they cannot disagree."""
