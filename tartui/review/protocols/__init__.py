"""Ways to lead a review: each chooses the batches, and may draw a sample for its stopping rule."""
