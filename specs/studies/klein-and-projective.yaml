# Fault-free Klein bottles and projective planes to 20×20: run with `pavage batch`.
fault_free: true
sweep:
  topology: [klein, projective]
  rows: 1..20
  columns: 1..20
