"""A theorem about holes anywhere, as a paper would state it: a main rule, and its exceptions.

`verdicts` and `tables` hold what the families say. `criteria` finds a short rule among the
conditions of `vocabulary` and `spots`. `cases` tests each rule on all boards, and `sentences`
writes them out.
"""

from pavage.questions.classify.place_words.sentences import statement

__all__ = ["statement"]
