"""Entry, allocation, answers and standing: the participant's side, without Flask."""
