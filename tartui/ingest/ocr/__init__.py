"""Reading the words on scanned pages and pictures."""
