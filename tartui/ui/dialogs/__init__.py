"""Small forms over a screen."""
