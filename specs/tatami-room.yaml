# Tatami mats: no four meet at a point
shape: 6x7
tatami: true
