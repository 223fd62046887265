"""What runs inside Snakemake: its jobs, its messages in the terminal, and its lock."""
