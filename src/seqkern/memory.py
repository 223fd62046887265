"""How much memory this process may use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

OWN_CGROUPS, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


@cache
def memory_limit() -> int:
    """Return the least, in bytes, of the machine's memory and the limits of a container or a SLURM job."""
    return int(min(psutil.virtual_memory().total, _slurm_limit(), *_cgroup_limits()))


def _slurm_limit() -> float:
    """SLURM states mebibytes, and 0 for all of a node's."""
    node, cpu, cpus = (
        int(value) if (value := os.environ.get(f"SLURM_{name}", "")).isdecimal() else 0
        for name in ("MEM_PER_NODE", "MEM_PER_CPU", "CPUS_ON_NODE")
    )
    return 2**20 * (node or cpu * cpus) or math.inf


def _cgroup_limits() -> Iterator[int]:
    """Yield the limit of this process's group and of each above it, under both versions of cgroups."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        group, name = PurePosixPath(path.lstrip("/")), "memory.limit_in_bytes" if controllers else "memory.max"
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # a group without a limit has no such file, or says "max"
                yield int((CGROUPS / controllers / folder / name).read_text())
