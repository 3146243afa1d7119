"""Castle Rock's hint: which rows can be cleared, and what to play."""
