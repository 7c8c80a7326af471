"""Pure: frames in, frames out. Scores, regressions, model comparison and figures."""
