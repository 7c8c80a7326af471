"""Phonotactic models: numpy and scipy, no Flask, no SQL."""

__version__ = "0.2.0.dev0"
