"""De-identification: raw text goes no further than this package."""
