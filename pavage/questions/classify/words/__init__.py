"""A list of families as a theorem in words. It needs the families alone, and not their search.

`statement` is the entry, and leads to `sizes/` or `places/`. Both build on `phrases` and `subject`.
"""
