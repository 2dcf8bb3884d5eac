"""Groups of duplicates as they are stored."""
