# The board of the linear system in "Dominos sur grilles trouées": 5 tilings
shape: 2x4
