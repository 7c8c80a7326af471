"""A study's task, lists, questions and texts."""
