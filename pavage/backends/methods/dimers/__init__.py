"""Domino tilings counted by determinants and Pfaffians."""
