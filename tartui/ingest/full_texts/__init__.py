"""Telling which record a PDF is the full text of."""
