# The least product of all the frequencies of a double-12 set
set: double-12
goals:
  minimize: product
