"""The time and peak memory of a command."""

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

# A child's peak counts its parent's memory at the fork, so a small process starts it.
LAUNCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1.024e-3)
"""


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def measure(command: Sequence[object]) -> Usage:
    printed = subprocess.check_output([sys.executable, "-c", LAUNCH, *map(str, command)])
    return Usage(*map(float, printed.split()))
