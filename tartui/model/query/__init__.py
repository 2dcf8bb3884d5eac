"""The language of searches: its words, its tree, and where a text answers it."""
