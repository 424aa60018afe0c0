# Battleships: ten ships that do not touch, even at a corner. Some parts are shown, and ~ is water.
pieces: [{piece: 1x4, count: 1}, {piece: 1x3, count: 2}, {piece: 1x2, count: 3}, {piece: 1x1, count: 4}]
cover: any
apart: corners
constraints:
  - {cells: covered, each: row, exactly: [1, 0, 5, 2, 3, 3, 1, 3, 0, 2]}
  - {cells: covered, each: column, exactly: [3, 1, 3, 1, 4, 0, 2, 2, 3, 1]}
clues:
  mean: part
  picture: |
    . . . . . . . . . .
    . . . . . . . . . .
    . . . . . . . . . .
    # . . . ~ . . . . .
    . . . . . . . . . .
    . . . . . . < . . .
    . . . . . . . . . .
    . . . . . . . . o .
    . . . . . . . . . .
    . . . . o . . . o .
