"""A theorem as a written proof, a chart or a map.

- `proof` puts the document together from `blocks`, which `page` and `paper` set.
- `lemmas` takes the theorem apart. `size_cases` or `place_cases` lead from each board to its lemma,
  and `lookup` does so for a board that the reader types.
- `arguments` names the file that argues each kind of lemma. Files whose names start with `growth_`,
  `strip_`, `colouring_` or `tree_` serve those.
"""
