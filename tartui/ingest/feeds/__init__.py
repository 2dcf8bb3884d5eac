"""Feeds and section pages to articles."""
