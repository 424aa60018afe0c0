# The smallest rectangle, after 1x2, with a fault-free tiling
shape: 5x6
fault_free: true
