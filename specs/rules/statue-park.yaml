# Statue Park: the five tetrominoes share no edge, and the empty cells are connected.
# They cover every x and no o.
pieces: tetrominoes
cover: any
apart: edges
connected: empty
clues:
  mean: cover
  picture: |
    . . o . . o .
    . . o o x . .
    x . . . . x .
    x . . . . . .
    . x o . . . x
    o . . . . . .
    x . . . . . o
