"""Exports, and text for the terminal."""
