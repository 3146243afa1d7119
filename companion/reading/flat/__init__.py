"""What the layouts share whose tiles all lie flat and face up, with their long sides together."""
