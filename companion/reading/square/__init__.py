"""Reading a square of tiles and dice."""
