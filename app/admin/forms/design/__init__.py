"""The forms of a study's Design pages."""
