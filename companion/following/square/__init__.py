"""Following a square from view to view."""
