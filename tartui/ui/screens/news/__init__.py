"""The inbox and the newsletter."""
