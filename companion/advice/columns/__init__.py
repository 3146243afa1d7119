"""Hints for the three solitaires."""
