"""`pavage open`: a page on the user's own machine, in which a problem is drawn and solved.

The spec's text is the only state. The page sends it with each edit, and gets back the new text and
a view of it. The server keeps drafts and running jobs, and workers do all that may take long.
"""
