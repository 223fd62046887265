"""Importing the library leaves the process as it was."""

import subprocess
import sys

PROGRAM = """
import gc, importlib, logging, os, pkgutil, signal, sys, warnings
import hmmlearn.hmm, matplotlib, numba, numpy, pandas, scipy.signal, sklearn.cluster, sklearn.svm
import matplotlib.figure, snakemake.cli
import seqkern

def state():
    return {
        "environment": dict(os.environ),
        "warnings": list(warnings.filters),
        "collector": gc.get_threshold(),
        "hooks": (sys.excepthook, signal.getsignal(signal.SIGINT), list(sys.path)),
        "logging": (logging.raiseExceptions, logging.root.level, list(logging.root.handlers)),
        "numpy": (numpy.geterr(), numpy.get_printoptions()),
        "numba": {name: value for name, value in vars(numba.config).items() if name.isupper()},
        "sklearn": sklearn.get_config(),
        "matplotlib": repr(matplotlib.rcParams),
    }

before = state()
for module in pkgutil.walk_packages(seqkern.__path__, "seqkern."):
    if module.name != "seqkern.__main__":
        importlib.import_module(module.name)
        changed = [name for name, value in state().items() if value != before[name]]
        assert not changed, (module.name, changed)
"""


def test_no_module_of_the_library_changes_global_state():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
