"""A study's items and recordings."""
