"""Pure: the study definition, list construction and stimulus construction."""
