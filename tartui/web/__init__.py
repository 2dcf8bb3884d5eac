"""All that reaches the network."""
