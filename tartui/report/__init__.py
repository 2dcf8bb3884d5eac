"""The account of how a review was done: a page, a Word file, or the flow diagram alone."""
