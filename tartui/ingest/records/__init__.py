"""Records of named fields as documents, whatever format they came in."""
