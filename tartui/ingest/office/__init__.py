"""Word processors' files, slides and spreadsheets, each as one document."""
