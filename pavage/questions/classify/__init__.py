"""`classify`: deciding every board of a spec with free sides or holes, and stating the theorem.

- `classify` is the entry. It runs one of two searches, round by round.
- `sizes/` is the search for sizes, and `places/` the search for the places of holes anywhere.
- `finders/` has what they use to find certificates, and the effort of each round.
- `words/` states a list of families as a theorem, and `saved_wording` judges a saved statement.
- `notes` lets a search resume, and `using` turns saved results into facts.
- `facts`, `motions`, `chart` and `fewest_families` are the terms in which all of these speak.
"""
