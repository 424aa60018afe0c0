"""Theorems about every size of a board, as `classify` and `sequence` save them.

- `sizes`, `spacing`: families of sizes, and of boards whose holes move as they grow.
- `boards`: the boards that a spec stands for, and the problem for one of them.
- `growth`: a tiling whose bands can be repeated shows that a family is solved.
- `residues`: a repeating colouring shows that a family is impossible.
- `strip`: with one side fixed, a scan whose states recur decides every length.
- `corners`: if each corner leads to one further in, no flat rectangle has a tiling.
- `pocket`: a few cells that cannot be covered, however the board grows round them.
- `fault`: a line that must be crossed, but that no tiling crosses.
- `slices`: a row, column or layer whose area the tiles cannot make up.
- `coverage`: which families hold each of the infinitely many boards.
- `theorem`: each family is proved, and no size is left out.
- `counts`, `sequence`: the counts of a strip, and their generating function.
- `words`: what is printed about a theorem or a sequence.

The arguments are about covering the whole board with an unlimited stock of pieces, with or without
`holes`, `fault_free` and `tatami`. A spec with any other key is refused. A piece's *reach* is the
greatest distance between two of its cells along an axis.
"""
