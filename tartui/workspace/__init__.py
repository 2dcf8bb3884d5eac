"""The application. Screens, commands and the Python interface all go through it."""
