# The smallest fault-free cylinder
shape: 4x6
topology: cylinder
fault_free: true
