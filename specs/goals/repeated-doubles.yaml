# The most non-double singles in a double-6 puzzle with one solution and every double twice or more
set: double-6
goals:
  maximize: non-double-singles
  frequency:
    doubles: {min: 2}
  unique: true
