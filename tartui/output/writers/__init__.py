"""One writer a file format. Each streams rows to a path and returns how many there were."""
