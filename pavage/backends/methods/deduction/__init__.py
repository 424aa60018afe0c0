"""Dominosa puzzles, solved by their deductions."""
