"""Self-play that makes the tables in companion/advice/learned. Run `python -m tuning`."""
