# As many dominoes as fit on a board with three holes of one colour
shape: 6x6
holes: [[1, 1], [3, 5], [6, 6]]
cover: most
