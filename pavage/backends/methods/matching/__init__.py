"""Dominoes as a maximum matching."""
