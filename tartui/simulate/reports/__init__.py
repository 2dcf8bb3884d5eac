"""The results of simulations as text and files."""
