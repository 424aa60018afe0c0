"""The methods of "Dominos sur grilles trouées"."""
