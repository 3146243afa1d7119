"""Reading stacks, which are columns of which only the tops can be seen."""
