"""Concordance and Relativity load files, with the text and natives that they name."""
