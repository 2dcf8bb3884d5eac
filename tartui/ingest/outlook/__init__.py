"""Outlook's formats, turned into ordinary mail."""
