"""Processes for readers that may hang or crash, so that this costs one file only."""
