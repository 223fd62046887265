"""All that the package needs of numba beyond its public interface.

pyproject.toml bounds numba's version for this file's sake. Raise the bound once tests/compute/test_numba_internals.py
and test_jit.py pass with the new release.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from seqkern.atomic import atomic

_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("[!.]*.py")))
).hexdigest()


def lean_options(*, allocates: bool, from_python: bool) -> dict[str, bool]:
    """Return the options of `njit` that leave out reference counts and wrappers that a function doesn't need."""
    return {"_nrt": allocates, "no_cpython_wrapper": not from_python, "no_cfunc_wrapper": True}


def keep_on_disk(dispatcher: Any) -> None:
    """Do what `cache=True` does, but safely for functions that call other files and for jobs that start together."""
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = _Cache(dispatcher.py_func)


class _Cache(FunctionCache):
    """numba's cache, in numba's choice of folder, with one file an entry and no index.

    numba notices edits to a function's own file only, and jobs that write its index together can leave one
    entry pointing at the code of another.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = self

    def _index_key(self, signature: Any, codegen: Any) -> Path:
        name = f"{self._py_func.__module__}.{self._py_func.__qualname__}"
        entry = (name, str(signature), codegen.magic_tuple(), numba.__version__, sys.version)
        digest = hashlib.sha256(repr(entry).encode()).hexdigest()
        return Path(self.cache_path, f"{self._py_func.__name__}-{digest[:32]}.nbc")

    def load(self, path: Path) -> Any:
        with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as file:
            if pickle.load(file) == _SOURCES:
                return pickle.load(file)
        return None

    def save(self, path: Path, code: Any) -> None:
        with suppress(OSError), atomic(path) as scratch:  # a full disk costs time, not the result
            scratch.write_bytes(dumps(_SOURCES) + dumps(code))
