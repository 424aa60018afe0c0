# Pentominous: fill the board with pentominoes. Like ones share no edge. A letter names its piece.
pieces: pentominoes
stock: any
apart: {by: edges, only: same-piece}
clues:
  mean: piece
  picture: |
    . . . . . . . .
    L . . . L . . .
    . . . . . . . .
    . . . T . . P U
    . . . P . . . .
