"""Regressions with crossed random effects. `fitting.fit_regression` is the way in."""
