"""`count`, `enumerate` and `sample`."""
