"""Languages that need only a name: their spelling rules, and a lexicon of their common words."""
