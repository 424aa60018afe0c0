# A fault-free torus of a million cells
shape: 1000x1000
topology: torus
fault_free: true
