"""Exact counts, lists without repeats, and uniform samples."""
