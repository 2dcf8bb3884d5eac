"""Where each document was found and who held it, and the files that gave no text."""
