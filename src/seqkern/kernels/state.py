"""A fitted kernel as plain data that JSON can hold, and back."""

from typing import Any

import numpy as np

from seqkern.errors import InputError
from seqkern.kernels.base import Kernel
from seqkern.kernels.registry import KERNELS


def describe(kernel: Kernel) -> dict[str, Any]:
    names = {cls: name for name, cls in KERNELS.items()}
    if type(kernel) not in names:
        raise InputError(f"{type(kernel).__name__} can't be stored until it is added to the registry of kernels.")
    return {
        "type": names[type(kernel)],
        "params": {name: _plain(value) for name, value in kernel.get_params(deep=False).items()},
        "fitted": {name: _plain(value) for name, value in kernel.fitted_state().items()},
    }


def restore(state: dict[str, Any]) -> Kernel:
    kernel = KERNELS[state["type"]](**state["params"])
    for name, value in state["fitted"].items():
        setattr(kernel, name, np.array(value["array"]) if isinstance(value, dict) else value)
    return kernel


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"array": value.tolist()}
    return value.item() if isinstance(value, np.generic) else value
