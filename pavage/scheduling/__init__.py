"""The registry of backends, and the one scheduler that chooses among them."""
