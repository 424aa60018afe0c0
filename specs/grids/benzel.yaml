# Stones and bones in a benzel of hexagons: 724 tilings
grid: hexagonal
shape: {benzel: [6, 8]}
pieces: [stone, bone]
