# The Soma cube: 240 solutions up to symmetry
shape: 3x3x3
pieces: soma
