"""Groups of documents that the ranking says little about, and the checks on them before a stop."""
