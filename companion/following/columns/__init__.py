"""Following columns: the search for moves, and what is remembered of flat ones."""
