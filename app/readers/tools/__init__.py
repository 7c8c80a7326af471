"""The results files of other survey tools, each turned into a table with a row for each trial."""
