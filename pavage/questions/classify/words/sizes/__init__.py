"""The words of a theorem about sizes.

`letter_table` holds what the families say. `terms` finds a short rule in it, out of the `values` of
each letter. `conditions` words the terms, `sentences` the theorem, and `remarks` what follows it.
`old_sentences` reads the words of version 0.2.0.
"""
