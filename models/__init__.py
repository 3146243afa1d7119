"""Scene generation, training and export. The installed package imports none of this."""
