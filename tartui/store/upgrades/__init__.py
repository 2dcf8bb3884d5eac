"""The steps of a migration that SQL alone cannot do."""
