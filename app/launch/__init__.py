"""Whether a study is ready for participants. A page and a command ask the same function."""
