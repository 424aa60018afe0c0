# Lozenges in a hexagon, which look like stacked cubes: MacMahon counted them
grid: triangular
shape: {hexagon: [6, 6, 6]}
