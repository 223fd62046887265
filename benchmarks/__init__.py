"""Timings beside peers. Run `python -m benchmarks --help` from the top of the repository."""
