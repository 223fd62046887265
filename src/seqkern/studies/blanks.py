"""Strings in which a kernel finds nothing."""

from seqkern.data.store import ItemStore
from seqkern.gram.sweep import Sweep
from seqkern.kernels.strings import StringKernel
from seqkern.studies.plan import Plan


def blank_notes(plan: Plan, stores: dict[str, ItemStore]) -> list[str]:
    """Say how many items are too short for the most demanding setting of each kernel."""
    notes = []
    for matrix in plan.matrices:
        kernels = [
            k
            for k in Sweep.from_settings(matrix.type, matrix.settings).layers
            if isinstance(k, StringKernel) and not k.supervised
        ]
        items = list(stores[matrix.features]) if kernels else []
        if count := max((kernel.fit(items).blank(items).sum() for kernel in kernels), default=0):
            notes.append(f"Items too short for the kernel {matrix.kernel}, with similarity 0 to all others: {count:,}.")
    return notes
