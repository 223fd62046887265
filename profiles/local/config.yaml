# One machine: seqkern run --profile local

cores: all

# A job that the system killed for want of memory gets a second try.
retries: 1

# Finish what doesn't depend on a failed job.
keep-going: true

# To leave memory for other work, cap the sum of what running jobs ask for. A retry asks for twice as much.
# resources:
#   mem_mb: 8000
