# Dana Scott's problem: the twelve pentominoes round a central square, in 65 ways up to symmetry.
shape: 8x8
holes: [[4, 4], [4, 5], [5, 4], [5, 5]]
pieces: pentominoes
