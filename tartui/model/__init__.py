"""What the entries of a ledger mean. Nothing here knows of SQLite."""
