"""Work by several people: agreement, checks, and merging their copies."""
