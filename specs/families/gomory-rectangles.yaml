# Gomory: which two cells can a rectangle lose, and be tiled by dominoes? Run `pavage classify`.
shape: mxn
holes: {anywhere: 2}
