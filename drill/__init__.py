"""A small study under faults and on a one-node SLURM. See docs/cluster.md."""
