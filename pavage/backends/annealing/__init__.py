"""The parts of the `anneal` backend: its tables, its compiled walk, and the cooling schedule."""
