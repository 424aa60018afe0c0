"""The words of a theorem about holes anywhere: a main rule, and its exceptions.

`family_index` and `place_table` hold what the families say. `criteria` finds a short rule among the
conditions of `vocabulary` and `spots`. `cases` tests each rule on all boards, and `sentences`
writes them out. `examples` picks the boards whose maps are shown.
"""
