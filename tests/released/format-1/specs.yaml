# Between them, these use every key and every kind of certificate.
{name: parity, shape: 8x8, holes: [[1, 2], [2, 1], [5, 5], [6, 6]]}
---
{name: colouring, shape: 8x8, pieces: [{piece: L-tetromino, count: 15}, {piece: 2x2, count: 1}]}
---
{name: colouring bound, shape: 6x6, pieces: 1x4, cover: most}
---
{name: hall, shape: 6x6, holes: [a6, e4, f1], cover: most}
---
{name: tutte, shape: ["###", "#..", "#..", "##.", "#..", "#..", "###"], topology: cylinder}
---
{name: crossings, shape: 6x4, topology: mobius, fault_free: true}
---
{name: uncrossable line, shape: 4x1, topology: cylinder, fault_free: vertical}
---
{name: counting, set: double-6, goals: {frequency: {all: {max: 3}}}}
---
{name: counting bound, set: double-2, goals: {maximize: 0-0}}
---
{name: drat, shape: 4x4, topology: projective, fault_free: true}
---
{name: drat optimum, shape: 3x4, tatami: true, given: [ab1], forbid: [d12], goals: {minimize: faults}}
---
{name: drat with cuts, numbers: ["001", "011"], goals: {unique: true}}
---
name: own rules
set: {double: 2, from: 1}
numbers: ["1??", "???"]
constraints: [{terms: [{tile: a12, weight: 2}, {cell: b1, number: 2}], min: 2}]
objective: {maximize: [{cell: c2, number: 1}, {tile: bc1, weight: -3}]}
---
{name: wrapped pieces, shape: 4x4, topology: klein, fault_free: vertical, pieces: {piece: "#.\n#.\n##", reflect: false}}
---
{name: box, shape: 3x3x3, pieces: soma}
---
{name: packing, shape: {aztec: 2}, cover: any, pieces: {piece: L-tromino, count: {min: 2, max: 3}}}
---
{name: puzzle, numbers: ["001", "011"]}
