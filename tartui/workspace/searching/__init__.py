"""Searching a review: its hits, what can be done with them, and reports on lists of terms."""
