"""Productions: natives, text and a load file with Bates numbers, and nothing that is withheld."""
