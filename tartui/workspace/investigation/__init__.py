"""What an investigation needs beyond a review."""
