"""Rules that say when a review can end."""
