"""The dashboard's views, in folders named as its menu is."""
