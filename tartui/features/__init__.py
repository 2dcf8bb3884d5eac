"""Text to matrices."""
