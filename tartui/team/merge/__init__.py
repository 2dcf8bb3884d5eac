"""Joining copies of a project."""
