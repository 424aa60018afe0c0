# Tatamibari: rectangles with one clue each (+ square, - wide, | tall). No four meet at a point.
pieces: rectangles
tatami: true
clues:
  mean: proportions
  per_tile: 1
  picture: |
    . . . . . . -
    . | . . . . .
    . . . . + . .
    . . . . . | .
    . + . . . . |
    . . + . . . |
    . . . - - . .
