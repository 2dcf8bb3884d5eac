"""Blind samples and conflicts."""
