"""The time that a training run may take, and its reports."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

from dialoom.engines.base import Progress


class Effort:
    def __init__(self, minutes: float | None, progress: Progress | None) -> None:
        self._deadline = inf if minutes is None else monotonic() + 60 * minutes
        self._progress = progress

    @property
    def spent(self) -> bool:
        """Once this is true, each model stops at the next point where it is usable."""
        return monotonic() > self._deadline

    def report(self, share: float, step: str) -> None:
        try:
            if self._progress:
                self._progress(share, step)
        except BaseException:
            self._deadline = -inf
            raise


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """Training makes millions of lasting objects, which the collector would walk again and again,
    and its second thread needs the interpreter for a moment after every tree."""
    collecting, interval = gc.isenabled(), sys.getswitchinterval()
    gc.disable()
    sys.setswitchinterval(0.0003)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        if collecting:
            gc.enable()
