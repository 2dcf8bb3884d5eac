"""The ledger without its storage: entries, and which of them stand."""
