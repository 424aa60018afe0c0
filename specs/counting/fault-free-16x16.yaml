# `count` gives the fault-free tilings of a 16×16 square: a number of 30 digits.
shape: 16x16
fault_free: true
