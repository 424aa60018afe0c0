# Graham's example: it would need 20 tiles to cross every line, and has room for 18
shape: 6x6
fault_free: true
