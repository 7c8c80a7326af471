"""Rehearsal: simulated people on a study's real lists, to learn how many real ones it needs."""
