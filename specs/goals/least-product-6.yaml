# The least product of all the frequencies of a double-6 set
set: double-6
goals:
  minimize: product
