# Snakemake reads this profile by itself, beside any that --profile names.

# The default scheduler solves an integer program after every job, which costs more than it saves on short jobs.
scheduler: greedy

# A job that was cut off, by a kill or a power cut, runs again without being asked.
rerun-incomplete: true
