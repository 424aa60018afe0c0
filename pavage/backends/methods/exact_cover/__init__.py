"""Depth-first search for an exact cover."""
