"""The dashboard's forms."""
