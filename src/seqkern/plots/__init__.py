"""Tables and arrays to figures."""
