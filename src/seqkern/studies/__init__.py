"""Splits, nested selection, metrics and tables."""
