# The most non-double singles in a double-6 puzzle that has one solution
set: double-6
goals:
  maximize: non-double-singles
  unique: true
