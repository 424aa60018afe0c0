"""Model -> CNF or ILP, and their file formats."""
