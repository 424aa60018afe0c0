# For `compare`: numbers to be chosen, under bounds on their frequencies or for an optimum
sweep:
  set: [double-3, double-4, double-6]
  goals:
    - frequency: {all: {min: 3, max: 4}}
    - frequency: {all: {min: 3, max: 4}}
      unique: true
    - frequency: {doubles: 1}
    - maximize: 0-0
    - maximize: 0-1
    - minimize: spread
