# A SLURM cluster: seqkern run --profile slurm
# It needs the `cluster` extra, and a working folder and an install that every node sees.

executor: slurm

# Jobs in the queue at once.
jobs: 100

# Downloads, plans and figures run on the submitting host, on this many cores.
local-cores: 2

# The rules ask for memory and time by the size of their input, and for two and three times that on a retry.
retries: 2

# Finish what doesn't depend on a failed job.
keep-going: true

# Seconds that a finished job's files may take to appear on a network disk.
latency-wait: 60

# Many jobs take under a minute, and the plugin would wait 40 s before it asks about them.
slurm-init-seconds-before-status-checks: 10

# Without these, the plugin guesses your account and takes the default partition.
# default-resources:
#   slurm_account: my-project
#   slurm_partition: short

# For a cluster without an accounting database:
# slurm-no-account: true
# slurm-status-command: squeue
