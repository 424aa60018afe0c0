# The most singles in a double-6 puzzle that has one solution
set: double-6
goals:
  maximize: singles
  unique: true
