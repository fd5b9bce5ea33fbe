"""Parts that several pages share, and those too large for a page."""
