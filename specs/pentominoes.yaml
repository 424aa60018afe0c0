# The twelve pentominoes in a 6x10 rectangle: 9,356 tilings, 2,339 up to symmetry
shape: 6x10
pieces: pentominoes
