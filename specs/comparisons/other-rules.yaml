# For `compare`: tatami, polyominoes, packings and objectives, where no one solver is safe
{name: tatami, shape: 40x40, tatami: true}
---
{name: tatami most, shape: 10x13, tatami: true, cover: most}
---
{name: pentomino set, shape: 6x10, pieces: pentominoes}
---
{name: pentomino box, shape: 2x5x6, pieces: pentominoes}
---
{name: Y-pentominoes, shape: 15x15, pieces: Y-pentomino}
---
{name: L-tetrominoes, shape: 10x10, pieces: L-tetromino}
---
{name: bricks, shape: 6x6x6, pieces: 1x2x4}
---
{name: most T-tetrominoes, shape: 10x10, pieces: T-tetromino, cover: most}
---
{name: most bars, shape: 30x30, pieces: 1x4, cover: most}
---
{name: most pentominoes, shape: 8x8, pieces: pentominoes, cover: most}
---
name: 200 flat dominoes
shape: 30x30
pieces: [{piece: 1x2, rotate: false, count: 200}, {piece: 2x1, rotate: false}]
