"""Following sideways columns with a reserve."""
