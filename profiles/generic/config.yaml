# Any scheduler that takes a job script. Copy this folder, and put your scheduler's commands here and in `status`.
# As it stands, it speaks to SLURM. It needs the `cluster` extra, and a working folder and an install that every
# node sees.

executor: cluster-generic

# Must print the job's id and nothing else, and pass on the environment. mem_mb is for the whole job, and runtime
# is in minutes.
cluster-generic-submit-cmd: >-
  sbatch --parsable --job-name {name} --cpus-per-task {threads} --mem {resources.mem_mb} --time {resources.runtime}
  --output .snakemake/log/job-%j.log

# A script in this folder. Without one, the run waits for ever for a job that the scheduler killed.
cluster-generic-status-cmd: status

# Gets the ids of the open jobs after Ctrl-C.
cluster-generic-cancel-cmd: scancel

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
