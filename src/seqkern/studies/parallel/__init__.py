"""The analyses of a parallel corpus: the same articles in several languages."""
