"""Offline experiments on labelled collections."""
