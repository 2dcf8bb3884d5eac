"""Bytes and markup as text, and the files that are one document each."""
