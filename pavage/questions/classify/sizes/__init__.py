"""The search for a theorem about sizes, with any holes at fixed distances from the corners.

`search` picks the next board, `trials` asks the solvers about it, and `knowledge` keeps the facts.
`growing` and `sums` make the most of a tiling, and `ruling_out` and `sections` of a board that has
none. `hunt` looks far ahead for a first tiling.
"""
