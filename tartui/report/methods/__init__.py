"""The methods paragraph. It claims only what the project's records show."""
