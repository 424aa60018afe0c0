# Gomory's theorem on every pair of holes in the chessboard: run with `pavage batch`.
# The board can be tiled just when the two holes differ in colour.
shape: 8x8
sweep:
  holes: {every: 2}
