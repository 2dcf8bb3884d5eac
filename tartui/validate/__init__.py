"""Measuring a finished review by a blind sample."""
