"""Reading users' files. Every upload and command goes through `cells` and `table`."""
