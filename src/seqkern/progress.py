"""One bar with the time left, for a library call that runs long in a terminal."""

import multiprocessing
import sys
import threading
import time
from contextvars import ContextVar
from typing import Any, ClassVar, Self

lazy from tqdm import tqdm

DELAY_SECONDS = 1.5

_innermost: ContextVar[Progress | None] = ContextVar("progress", default=None)


class Progress:
    """Work of size `total`, in any unit. Work that begins inside it fills its present step, on the same bar."""

    enabled: ClassVar[bool] = True

    def __init__(self, total: float) -> None:
        self.total, self.done, self.step = total or 1, 0.0, 0.0
        self.bar: Any = None

    def __enter__(self) -> Self:
        self.outer, self.start = _innermost.get(), time.time()
        _innermost.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _innermost.set(self.outer)
        if self.bar is not None:
            self.bar.close()

    def begin(self, size: float) -> None:
        """End the present step, and begin one of this size."""
        self.done, self.step = self.done + self.step, size
        self._show(self.done)

    def advance(self, size: float) -> None:
        """Count this much more as done."""
        self.done += size
        self._show(self.done)

    def _show(self, done: float) -> None:
        share = min(done / self.total, 1.0)
        if self.outer is not None:
            self.outer._show(self.outer.done + share * self.outer.step)
        elif self.bar is not None:
            self.bar.update(share - self.bar.n)
        elif time.time() - self.start > DELAY_SECONDS and share < 1 and self.enabled and _owns_terminal():
            self.bar = new_bar("Kernel values", 1.0)
            self.bar.start_t, self.bar.n = self.start, share  # the time left counts the work before the bar too


def new_bar(name: str, total: float, counts: str = "") -> Any:
    """Return a tqdm bar that estimates from the mean rate, and leaves nothing behind."""
    form = "{desc}: {percentage:3.0f}%|{bar}| " + counts + "{elapsed} spent, {remaining} left{postfix}"
    return tqdm(desc=name, total=total, bar_format=form, smoothing=0, miniters=0, leave=False, dynamic_ncols=True)


def _owns_terminal() -> bool:
    """Workers would draw over each other."""
    alone = threading.current_thread() is threading.main_thread() and multiprocessing.parent_process() is None
    return alone and sys.stderr is not None and sys.stderr.isatty()
