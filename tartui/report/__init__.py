"""The report: one HTML file that shows how a review was done."""
