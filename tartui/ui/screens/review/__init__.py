"""The review screen, and those that it opens."""
