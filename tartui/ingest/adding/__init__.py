"""What becomes of a file's documents in a project."""
