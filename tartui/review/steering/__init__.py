"""Outside scores in a review: reading them, keeping them current, and saying what they did."""
