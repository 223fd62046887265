"""Corpora that are too large to hold: their size, and their items in parts."""
