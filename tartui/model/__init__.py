"""The product's words as types, and the policy on labels. Nothing here knows of SQLite or files."""
