"""The sources, the searches behind them, and the rounds of an updated review."""
