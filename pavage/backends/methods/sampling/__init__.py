"""Exactly uniform tilings of boards too large to count."""
