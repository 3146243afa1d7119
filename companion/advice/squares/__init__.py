"""Hints for Domingo."""
