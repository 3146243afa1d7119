"""Following one row of tiles that grows from a stock."""
