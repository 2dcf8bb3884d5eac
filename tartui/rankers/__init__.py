"""Learners that score every document from the labels so far."""
