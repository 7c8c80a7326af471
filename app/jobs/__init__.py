"""Background jobs. The table `job` is their queue, and holds their state and results."""
