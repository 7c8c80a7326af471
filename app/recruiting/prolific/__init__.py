"""Prolific: its export of submissions, and running and paying a study through its API."""
