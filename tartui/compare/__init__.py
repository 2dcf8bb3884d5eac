"""Human-guided filtering: clusters and similarity measures."""
