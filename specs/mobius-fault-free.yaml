# A fault-free Möbius strip, though the flat 6x6 board has no fault-free tiling
shape: 6x6
topology: mobius
fault_free: true
