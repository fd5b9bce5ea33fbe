"""How far each judge can be trusted, and its scores as people would give them."""
