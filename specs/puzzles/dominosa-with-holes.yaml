# A hard Dominosa puzzle on a chessboard without its corners and centre.
set: double-6
numbers: |
  . 0 3 1 6 3 2 .
  0 0 3 4 0 3 6 6
  4 5 5 4 0 4 5 1
  1 2 1 . . 2 2 3
  0 4 1 . . 5 6 3
  5 0 1 6 3 5 4 5
  5 2 1 6 3 6 2 6
  . 2 2 0 1 4 4 .
