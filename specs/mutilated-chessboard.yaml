# The chessboard without two opposite corners: impossible, by its colours
shape: 8x8
holes: [[1, 1], [8, 8]]
