"""Seconds that each kernel's first use takes, with nothing compiled yet: python -m benchmarks.compilation"""

import os
import subprocess
import sys
import tempfile

from seqkern.kernels.registry import KERNELS

FIRST_USE = """
import sys, time, numpy as np
from seqkern.kernels.registry import KERNELS
kernel, rng = KERNELS[sys.argv[1]](), np.random.default_rng(0)
if "text" in kernel.kinds:
    X = ["".join(rng.choice(list("ACGT "), 200)) for _ in range(100)]
else:
    X = list(rng.normal(size=(100, 30, 13)))
start = time.perf_counter()
kernel.fit(X, np.arange(100) % 2)(X), kernel(X[:3], X)
print(f"{sys.argv[1]}: {time.perf_counter() - start:.1f} s")
"""

for name in KERNELS:
    with tempfile.TemporaryDirectory() as cache:
        subprocess.run([sys.executable, "-c", FIRST_USE, name], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True)
