"""Background jobs: huey carries them, and our own table holds their state and results."""
