"""Hints for Buccaneer and The Jubilee."""
