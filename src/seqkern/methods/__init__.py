"""Estimators that read a kernel matrix, and the HMM that they are compared with."""
