"""Reading columns of tiles that lie flat."""
