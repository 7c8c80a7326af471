"""From a study's stored answers to frames, scores, regressions and figures."""
