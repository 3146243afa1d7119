"""Following stacks, of which only the tops can be seen."""
