"""Checks on a review: blind samples and their estimators, agreement, and doubtful labels."""
