"""Facts derived from the store, and the queries over them."""
