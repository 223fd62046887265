"""The streamed route: a survey of the corpus, a pass that sums moments, small solves, and a pass that applies them."""
