"""Clusters and matches."""
