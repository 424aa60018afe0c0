"""`classify`: deciding every size of a spec with free sides, and stating the theorem."""
