"""These fail when a release of numba changes what `numba_internals` relies on."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import seqkern
from seqkern.compute import numba_internals
from seqkern.compute.jit import inline

PRIVATE = re.compile(
    r"numba\.(?!extending\b|types\b|config\b|njit\b|__version__\b)\w"  # any module but the public ones
    r"|from numba\S* import .*\b(core|_\w+)\b"
    r"|\b(_nrt|no_cpython_wrapper|no_cfunc_wrapper|magic_tuple)\b|\._cache\b"
)
FEATURES = """
from numba.core.registry import cpu_target
from seqkern.compute.jit import cpu_features
names = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
assert cpu_features() == {name[1:] for name in names if name.startswith("+")}
"""


def test_no_other_file_uses_private_names():
    sources = Path(seqkern.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if PRIVATE.search(path.read_text())] == ["numba_internals.py"]


def test_numba_saves_to_our_cache_and_loads_from_it(tmp_path, monkeypatch):
    def double(x):
        return 2 * x

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    for hits in (0, 1):
        dispatcher = numba.njit(double)
        numba_internals.keep_on_disk(dispatcher)
        assert (dispatcher(2), len(dispatcher.stats.cache_hits)) == (4, hits)
    assert [path.suffix for path in tmp_path.rglob("*.nb?")] == [".nbc"]  # numba's own cache would add an index


@pytest.mark.parametrize("allocates", [True, False])
def test_the_options_leave_out_reference_counts_and_wrappers(allocates):
    def last(x):
        return x[1:][-1]

    dispatcher = numba.njit(**numba_internals.lean_options(allocates=allocates, from_python=allocates))(last)
    dispatcher.compile((numba.float64[:],))
    code = dispatcher.inspect_llvm(dispatcher.signatures[0])
    assert ("NRT_" in code, "cpython" in code, "cfunc." in code) == (allocates, allocates, False)


def test_a_function_that_does_not_allocate_cannot_create_arrays():
    with pytest.raises(Exception, match="NRT"):
        inline(lambda: np.zeros(3)).compile(())


@pytest.mark.parametrize("setting", [{}, {"NUMBA_ENABLE_AVX": "0"}, {"NUMBA_CPU_NAME": "generic"}], ids=str)
def test_the_features_are_those_that_numba_compiles_for(setting):
    subprocess.run([sys.executable, "-c", FEATURES], env=os.environ | setting, check=True)
