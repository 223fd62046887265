"""The `seqkern` command."""
