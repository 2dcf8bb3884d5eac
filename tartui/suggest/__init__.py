"""A second opinion from a language model. It is never a label."""
