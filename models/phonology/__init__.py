"""Segments, feature charts, lexicons and syllables: what every model is trained on."""
