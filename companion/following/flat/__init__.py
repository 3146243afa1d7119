"""Following the games whose tiles all lie flat and face up."""
