"""Regressions with crossed random effects. `analysis.regress` is the way in."""
