"""What the tasks that learn from labels share: their plan, the choice of settings, and their tables."""
