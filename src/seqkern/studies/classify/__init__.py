"""Classification: nested selection, its tables and its illustrations."""
