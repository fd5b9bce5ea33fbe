"""The statistics of B against A."""
