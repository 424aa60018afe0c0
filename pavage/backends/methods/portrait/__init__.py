"""Domino portraits: the numbers nearest to a picture."""
