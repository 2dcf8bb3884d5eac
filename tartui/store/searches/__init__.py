"""The searches behind the sources, and the rounds that they belong to."""
