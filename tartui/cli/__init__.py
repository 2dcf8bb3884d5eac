"""The command line. Heavy imports stay inside the command that needs them, so help is quick."""
