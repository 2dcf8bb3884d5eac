"""Finding the documents that are copies of one another."""
