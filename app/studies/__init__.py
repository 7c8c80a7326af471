"""What pages and commands do with a stored study."""
