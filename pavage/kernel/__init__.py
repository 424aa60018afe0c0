"""All that `verify` trusts. It imports the standard library, NumPy and no other part of Pavage.

In the order in which to read it:

- `errors`, `saved`, `schema`, `fields`: how a check ends, and how JSON values are read.
- `pieces`, `sets`, `grid`, `tiles`, `problem`: the pieces; the ways to lay them; a saved spec.
- `lattices`, `graphs`: the boards that are not made of squares.
- `statement`, `rules`: each rule, as linear rows over Boolean variables.
- `numbers`, `faces`, `terms`, `areas`, `neighbours`, `images`, `coronas`: the longer rules.
- `arrays`: steps that several of those take.
- `naming`, `solution`: which placements a result's tiles are, and whether they obey those rows.
- `certificates/`: proofs that none does, or none better. `cnf` and `drat` serve clause proofs.
- `recount`, `parts`, `search`, `laid`, `symmetry`: how many do.
- `motions`, `motion_names`, `automorphisms`: how the board moves, for `symmetry` and `images`.
- `families/`: theorems about every size of a board.
- `plane/`: results about pieces without a board.
- `cubes`: a proof or a count in many parts.
- `claims`, `review`, `count_review`: what a saved result asserts, and how each claim is checked.
- `problem_words`, `board_words`, `propositions`, `reasons`: what was proved, in words.
- `digests`, `folders`, `first_folders`, `report`: whether a study is whole, and the verdict.
- `copies`, `bundles`: the files for outside checkers, and a referee's folder.
"""
