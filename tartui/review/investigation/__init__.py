"""What ties the documents of an investigation together: families, threads and versions."""
