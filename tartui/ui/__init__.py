"""The Textual app. No learning and no SQL here."""
