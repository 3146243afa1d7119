"""Following a game through a camera: frames, when to look at them, and calibration."""
