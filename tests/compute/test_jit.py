import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import seqkern
from seqkern.compute.jit import jit

CALLER = """
from seqkern.compute.callee import answer
from seqkern.compute.jit import jit

@jit
def ask(x):
    return x + answer()
"""
CALLEE = "from seqkern.compute.jit import inline\n@inline\ndef answer():\n    return {}\n"
JOB = "from seqkern.compute.caller import ask; print(ask({}), len(ask.stats.cache_hits))"


@pytest.fixture
def package(tmp_path):
    """A copy of the package with two more files in compute/, one of which calls the other."""
    source = Path(seqkern.__file__).parent
    shutil.copytree(source, tmp_path / "seqkern", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "seqkern/compute/caller.py").write_text(CALLER)
    (tmp_path / "seqkern/compute/callee.py").write_text(CALLEE.format(1))
    return tmp_path


def jobs(package, *arguments):
    """Start a process for each argument together, and return each one's result and cache hits."""
    places = {"PYTHONPATH": package, "HOME": package / "home", "XDG_CACHE_HOME": package / "home"}
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | {name: str(path) for name, path in places.items()}
    commands = [[sys.executable, "-B", "-c", JOB.format(argument)] for argument in arguments]
    started = [subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, text=True) for line in commands]
    return [process.communicate()[0].strip() for process in started]


def test_jobs_share_a_cold_cache_and_an_edit_to_a_callee_renews_it(package):
    assert jobs(package, "10", "0.5") == ["11 0", "1.5 0"]
    assert jobs(package, "10", "0.5") == ["11 1", "1.5 1"]
    (package / "seqkern/compute/callee.py").write_text(CALLEE.format(2))
    assert jobs(package, "10") == ["12 0"]


def test_an_install_that_cannot_be_written(package):
    (package / "seqkern/compute/__pycache__").touch()  # a file in the folder's place stops even root
    (package / "home").touch()
    assert jobs(package, "10") == ["11 0"]
    (package / "home").unlink()
    assert jobs(package, "10") + jobs(package, "10") == ["11 0", "11 1"]


def test_a_closure_must_name_its_variant():
    constant = 1
    with pytest.raises(TypeError, match="variant"):
        jit(lambda: constant)
