"""Feeds, the inbox and the newsletter."""
