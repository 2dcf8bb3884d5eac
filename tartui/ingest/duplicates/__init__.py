"""Finding the records that are copies of one another."""
