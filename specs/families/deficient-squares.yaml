# Chu and Johnsonbaugh: L-trominoes on a square without one cell. Run `pavage classify`.
shape: nxn
holes: {anywhere: 1}
pieces: L-tromino
