"""The tables behind a project's documents."""
