"""Regression, which selects and tests as classification does, under the squared error."""
