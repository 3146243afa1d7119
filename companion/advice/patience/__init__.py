"""Hints for Patience."""
