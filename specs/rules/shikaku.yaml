# Shikaku: divide the board into rectangles. Each holds one number, which is its area.
pieces: rectangles
clues:
  mean: area
  per_tile: 1
  picture: |
    12  .  .  .  .  .  .  .
     .  .  .  .  .  .  5  .
     .  .  .  .  .  8  .  .
     .  .  .  .  .  .  .  .
     8  .  . 10  2  .  .  5
     .  .  .  .  .  .  .  .
     .  .  .  .  .  8  .  .
     2  .  .  .  .  4  .  .
