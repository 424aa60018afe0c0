"""Counting by listing every solution."""
