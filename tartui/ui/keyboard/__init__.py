"""From the terminal's input to the keys that count."""
