"""Scores, regressions and figures."""
