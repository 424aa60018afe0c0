# A fault-free torus with an odd side
shape: 8x7
topology: torus
fault_free: true
