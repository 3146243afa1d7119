"""Self-play that makes the weights in companion/advice/learned. Run `python -m tuning`."""
