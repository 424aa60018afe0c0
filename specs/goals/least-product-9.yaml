# The least product of all the frequencies of a double-9 set
set: double-9
goals:
  minimize: product
