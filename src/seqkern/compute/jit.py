"""The decorators for compiled code, and the processor that it is compiled for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numba.extending
from llvmlite import binding

from seqkern.compute.numba_internals import keep_on_disk, lean_options

intrinsic: Any = numba.extending.intrinsic  # untyped, since callers leave out its first parameter

_njit: Any = partial(numba.njit, nogil=True, error_model="numpy")


def jit(function: Callable[..., Any], *, variant: str = "", allocates: bool = True) -> Any:
    """Compile `function` at its first call, without the GIL, and keep the machine code on disk.

    Closures of one function share a name, so each needs a `variant` that spells out what it closes over.
    A function that creates no arrays can say so, and then counts no references to those that it is given.
    """
    if function.__closure__ and not variant:
        raise TypeError(f"{function.__qualname__} is a closure, so it needs a variant.")
    function.__qualname__ += variant  # numba names symbols after it, and cached symbols must not collide
    dispatcher: Any = _njit(**lean_options(allocates=allocates, from_python=True))(function)
    keep_on_disk(dispatcher)
    return dispatcher


def inline(function: Callable[..., Any]) -> Any:
    """Compile `function` into the compiled functions that call it. It can't create or return arrays."""
    return _njit(**lean_options(allocates=False, from_python=False), forceinline=True)(function)


def cpu_features() -> set[str]:
    """Return the instruction sets that numba compiles for, by LLVM's names, such as "avx2"."""
    config: Any = numba.config
    if config.CPU_FEATURES is not None:
        return {name[1:] for name in config.CPU_FEATURES.split(",") if name.startswith("+")}
    try:
        host = binding.get_host_cpu_features()
    except RuntimeError:  # LLVM can't tell on every system
        return set()
    return {name for name, present in host.items() if present and (config.ENABLE_AVX or not name.startswith("avx"))}
