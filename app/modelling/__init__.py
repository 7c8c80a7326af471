"""Stored lexicons, the jobs that train models, and their predictions."""
