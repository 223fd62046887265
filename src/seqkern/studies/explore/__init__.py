"""Exploring data that need no labels: the matrix, PCA, clusters and outliers."""
