"""Writes a spec as a puzz.link address, or as a game ID, if it states just such a puzzle."""
