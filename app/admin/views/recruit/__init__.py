"""Progress, participants and payment."""
