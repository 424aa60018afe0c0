"""One file for each solver or method, and one registry."""
