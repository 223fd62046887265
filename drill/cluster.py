"""The study on SLURM, through the shipped profiles."""

import re
import subprocess
from collections import defaultdict
from contextlib import suppress

import psutil

from drill.study import SHARDS, Study

LIMITS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"
OPTIONS = {
    "slurm": "--slurm-no-account --slurm-status-command squeue",
    "generic": "--seconds-between-status-checks 1",
}


def on_cluster(study: Study, profile: str) -> str:
    """Cancel a shard's job while it runs, and count the threads of the others."""
    threads, allowed, cancelled = defaultdict(list), set(), []

    def watch() -> None:
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if _is_a_shard(process):
                    environment = process.environ()
                    if environment and process.cwd() == str(study.folder):
                        threads[environment["SLURM_JOB_ID"]].append(process.num_threads())
                        allowed.update(environment[name] for name in LIMITS)
        if threads and not cancelled:
            cancelled.append(min(threads))
            subprocess.run(["scancel", *cancelled], check=True)

    generous = dict.fromkeys((*LIMITS, "NUMBA_NUM_THREADS"), "8")
    with study.running("--profile", profile, *OPTIONS[profile].split(), **generous) as run:
        study.wait(run, watch, every=0.1)
    assert run.returncode == 0, study.said
    assert len(threads) == SHARDS + 1, f"Expected a job for each shard and one retry, not {threads}"
    assert allowed == {"1"}, f"Jobs of one thread were allowed {allowed}"
    # A worker and the thread that waits for it make two. One tile's worker may still be exiting as the next starts.
    counts = [count for samples in threads.values() for count in samples]
    assert sum(count > 2 for count in counts) <= 1 + counts.count(2) / 2, f"Jobs used more threads: {threads}"
    first, retry = _request(cancelled[0]), _request(max(threads, key=int))
    assert retry[0] > first[0] and retry[1] > first[1], f"The retry asked for no more: {first}, {retry}"
    return f"{SHARDS} shards on one thread each; a cancelled job's (MB, minutes) went from {first} to {retry}"


def _is_a_shard(process: psutil.Process) -> bool:
    """All rules have one script, so a job is known by the log that it holds open."""
    is_script = "".join(process.cmdline()[-1:]).endswith(".job.py")
    return is_script and any("/logs/compute_shard/" in file.path for file in process.open_files())


def _request(job: str) -> tuple[int, int]:
    shown = subprocess.check_output(["scontrol", "show", "job", job], text=True)
    found = re.search(r"TimeLimit=(\d+):(\d+).*MinMemoryNode=(\d+)M", shown, re.S)
    hours, minutes, memory = map(int, found.groups())
    return memory, 60 * hours + minutes
