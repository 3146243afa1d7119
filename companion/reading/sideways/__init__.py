"""Columns of tiles that lie sideways, and a reserve that lies apart."""
