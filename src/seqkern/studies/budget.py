"""What a plan will cost, what its jobs ask a scheduler for, and whether that fits."""

import logging
import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from seqkern.errors import InputError
from seqkern.studies.plan import Matrix, Plan, Streaming

BASE_BYTES = 400e6  # Python, the libraries, and numba's compiler
TILE_SIDE = 512
REPAIR_SIDE = 4000  # gram.definite's MOST_LANDMARKS. The Snakefile reads this file, and starts sooner without NumPy.
BYTES_A_SECOND = 50e6  # a busy shared disk
SLACK = 4  # estimates come from one fast core, and a job that overruns is killed
SAMPLE_BYTES = 400e6  # a streamed study's sample, or a chunk, with its features


@dataclass(frozen=True)
class Need:
    bytes: float
    seconds: float

    def mem_mb(self, attempt: int = 1) -> int:
        return math.ceil((BASE_BYTES + 1.25 * self.bytes) * attempt / 1e6)

    def runtime(self, attempt: int = 1) -> int:
        """Minutes."""
        return math.ceil((5 + SLACK * self.seconds / 60) * attempt)

    @classmethod
    def for_files(cls, size: float) -> Self:
        """A step that streams its input, and may hold a table of it."""
        return cls(min(4 * size, 2e9 + size / 10), size / 2e6)


def fit_need(plan: Plan, matrix: Matrix) -> Need:
    whole = any(setting.get("conditioning") == "log" for setting in matrix.settings)  # its shift needs the matrix
    seconds = len(matrix.settings) * matrix.item_bytes / BYTES_A_SECOND + whole * matrix.seconds
    return Need(5 * matrix.item_bytes + whole * 24 * plan.items**2, seconds)


def shard_need(plan: Plan, matrix: Matrix) -> Need:
    side = min(plan.items, TILE_SIDE)
    return Need(32 * matrix.layers * side**2 + 8 * matrix.block_bytes, matrix.seconds / matrix.shards)


def merge_need(plan: Plan, matrix: Matrix) -> Need:
    """A merge may have to compute a shard again."""
    shard = shard_need(plan, matrix)
    return Need(
        max(16 * TILE_SIDE * plan.items, shard.bytes), 3 * matrix_bytes(plan, matrix) / BYTES_A_SECOND + shard.seconds
    )


def learner_need(plan: Plan, inner_folds: int = 0) -> Need:
    """The dearest method's sweep over `inner_folds`, or without any, its fits at each kernel setting.

    An SVM holds a raw matrix's pages, its training part, that part conditioned, and perhaps its repair. The Fisher
    discriminant may need an eigendecomposition too, and the HMM holds the features. Each further part of a combination
    is held too, and a kernel that learns from labels is fitted and kept for each inner fold.
    """
    n, needs = plan.items, []
    for method in plan.methods:
        fits = len(method.kernel_settings) * max(1, inner_folds * len(method.settings))
        if method.kernel is None:
            needs.append(Need(5 * plan.feature_bytes, fits * plan.feature_bytes / 4e6))
            continue
        refitted = sum(len(part.settings) for part in method.parts if part.supervised)
        cell_bytes, cubic = (24, 0) if method.learner in ("svm", "nusvm", "svr") else (64, 2e-10)
        cell_bytes += 24 * len(method.parts[1:]) + 40 * sum(part.supervised for part in method.parts)
        seconds = fits * (3e-8 * n**2 + cubic * n**3) + refitted * inner_folds * (
            plan.feature_bytes / 4e6 + 2e-7 * n**2
        )
        repair = min(n, REPAIR_SIDE)
        held = cell_bytes * n**2 + 24 * n * repair + (4 + 2 * bool(refitted)) * plan.feature_bytes
        needs.append(Need(held, seconds + len(method.kernel_settings) * 1e-10 * n**2 * repair))
    return Need(max(need.bytes for need in needs), max(need.seconds for need in needs))


def analysis_need(plan: Plan) -> Need:
    """Every matrix, and an eigenproblem's working space."""
    return Need(8 * (len(plan.matrices) + 5) * plan.items**2, 60 + 5e-10 * plan.items**3)


def pass_need(stream: Streaming) -> Need:
    """One part's share of a pass over a streamed corpus."""
    return Need(
        SAMPLE_BYTES + 2 * stream.moment_bytes, (stream.reading_seconds + stream.mapping_seconds) / stream.parts
    )


def solve_need(stream: Streaming) -> Need:
    """A job on the sample, or on merged statistics."""
    return Need(SAMPLE_BYTES + 3 * stream.moment_bytes, 60 + stream.sample_seconds)


def matrix_bytes(plan: Plan, matrix: Matrix) -> int:
    return 8 * matrix.layers * plan.items**2


@dataclass(frozen=True)
class Budget:
    work: str
    core_hours: float
    memory_gb: float
    disk_gb: float

    @classmethod
    def of(cls, plan: Plan) -> Self:
        if plan.stream:
            return cls._streaming(plan, plan.stream)

        def total(measure: Callable[[Matrix], float]) -> float:
            return sum(
                measure(m) * (len({*plan.splits, plan.final_split}) if m.per_split else 1) for m in plan.matrices
            )

        needs = [need(plan, matrix) for matrix in plan.matrices for need in (fit_need, shard_need, merge_need)]
        needs.append(learner_need(plan) if plan.methods else analysis_need(plan))
        disk = 1.5 * total(lambda m: matrix_bytes(plan, m)) + len(plan.features) * plan.feature_bytes  # with shards
        return cls(
            work=f"{total(lambda m: 1):,.0f} Gram matrices in {total(lambda m: m.shards):,.0f} shards, "
            f"{total(lambda m: m.cells * m.layers):.2g} cells",
            core_hours=total(lambda m: m.seconds) / 3600,
            memory_gb=max(need.mem_mb() for need in needs) / 1e3,
            disk_gb=disk / 1e9,
        )

    @classmethod
    def _streaming(cls, plan: Plan, stream: Streaming) -> Self:
        splits = len({*plan.splits, plan.final_split})
        each = 2 * stream.reading_seconds + stream.mapping_seconds * (1.2 if plan.splits else 2) + stream.sample_seconds
        return cls(
            work=f"about {plan.items:,} items streamed in {stream.parts:,} part{'s' * (stream.parts > 1)}",
            core_hours=(stream.reading_seconds + splits * each) / 3600,
            memory_gb=max(pass_need(stream).mem_mb(), solve_need(stream).mem_mb()) / 1e3,
            disk_gb=(splits * (stream.parts + 2) * stream.moment_bytes / 2 + 25e6 * stream.parts + 150 * plan.items)
            / 1e9,
        )

    def __str__(self) -> str:
        return (
            f"{self.work}, about {_figure(self.core_hours)} core-hours of kernels, up to "
            f"{_figure(self.memory_gb)} GB of memory a job, and {_figure(self.disk_gb)} GB of disk"
        )

    def check(self, memory_gb: float, disk_gb: float, smaller: str = "Use fewer items") -> None:
        """`smaller` says how this study can be made to need less."""
        if self.memory_gb > memory_gb:
            raise InputError(
                f"A method needs about {_figure(self.memory_gb)} GB of memory, and a job can have "
                f"{_figure(memory_gb)} GB. {smaller}, or run on a "
                "cluster with larger nodes (--profile slurm) and state their memory as the study's `memory_gb`."
            )
        if self.disk_gb > disk_gb:
            raise InputError(
                f"The study needs about {_figure(self.disk_gb)} GB of disk, and {_figure(disk_gb)} GB are free. "
                f"{smaller}, try fewer widths, kernels or folds, or work in a folder on a larger disk."
            )


def approve(plan: Plan, memory_gb: float, path: str, can_stream: bool = True) -> None:
    """State what a plan will cost, and save it in its study's folder if that fits."""
    budget, folder = Budget.of(plan), Path(path).parent
    logging.getLogger(__name__).warning("Plan of %s: %s.", folder.name, budget)
    smaller = "Lower `rank`" if plan.stream else "Set `scale: stream`" if can_stream else "Use fewer items"
    budget.check(memory_gb, _room_for(folder), smaller)
    plan.save(path)


def _room_for(results: Path) -> float:
    """Return the GB that a study's folder can grow to: what is free, and what its matrices already take."""
    taken = sum(
        path.stat().st_size for path in (*results.glob("gram/**/*"), *results.glob("stream/**/*")) if path.is_file()
    )
    return (shutil.disk_usage(results).free + taken) / 1e9


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
