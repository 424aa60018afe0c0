# For `compare`: fault-free tilings on four surfaces, some possible and some not
fault_free: true
sweep:
  topology: [plane, cylinder, torus, mobius]
  shape: [6x6, 7x6, 8x7, 4x30, 12x12, 30x30, 60x60]
