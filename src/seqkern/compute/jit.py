"""The decorators for compiled code, and its cache on disk."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numba.extending
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from seqkern.atomic import atomic

intrinsic: Any = numba.extending.intrinsic  # untyped, since callers leave out its first parameter

_njit: Any = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("[!.]*.py")))
).hexdigest()


def jit(function: Callable[..., Any], *, variant: str = "", allocates: bool = True) -> Any:
    """Compile `function` at its first call, without the GIL, and keep the machine code on disk.

    Closures of one function share a name, so each needs a `variant` that spells out what it closes over.
    A function that creates no arrays can say so, and then counts no references to those that it is given.
    """
    if function.__closure__ and not variant:
        raise TypeError(f"{function.__qualname__} is a closure, so it needs a variant.")
    function.__qualname__ += variant  # numba names symbols after it, and cached symbols must not collide
    dispatcher: Any = _njit(_nrt=allocates)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = _Cache(function)
    return dispatcher


def inline(function: Callable[..., Any]) -> Any:
    """Compile `function` into the compiled functions that call it. It can't create or return arrays."""
    return _njit(_nrt=False, no_cpython_wrapper=True, forceinline=True)(function)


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
