# The double 6-6 occurs as often as possible in a double-6 array
set: double-6
goals:
  maximize: 6-6
