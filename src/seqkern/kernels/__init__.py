"""Kernels, one family a file: parameters, formula and checks."""
