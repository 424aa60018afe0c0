"""The search for a theorem about holes anywhere.

`search` picks the next board, and `knowledge` keeps the facts. `widening` lets a board's gaps grow
under any one argument, and `growing` finds the tilings with bands.
"""
