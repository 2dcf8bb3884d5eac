"""The loop of choosing, labelling, retraining and judging the stop."""
