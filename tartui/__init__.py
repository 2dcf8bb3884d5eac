"""Technology-assisted review in the terminal. Programs start at `tartui.api`."""
