"""The compiled loops. Arrays in, arrays out."""
