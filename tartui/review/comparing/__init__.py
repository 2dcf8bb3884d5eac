"""What comparing reads from a project."""
