"""Gram matrices in pieces and on disk."""
