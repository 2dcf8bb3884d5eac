"""PDFs, a document for each page."""
