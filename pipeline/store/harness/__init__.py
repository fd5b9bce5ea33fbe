"""Goldsets, and the harness's runs over them."""
