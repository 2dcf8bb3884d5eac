"""A systematic review as the interfaces use it, from its searches to its included studies."""
