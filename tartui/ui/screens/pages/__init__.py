"""PDFs, by file and by page."""
