"""An open karst_world, which one call at a time may use."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _native, _structs
from ._convert import Progress
from ._errors import Error, InputError, WorldWarning


def _warn(message: str) -> None:
    """Blames the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("karst.", "contextlib")):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, WorldWarning, stacklevel=level)


class Handle:
    def __init__(self, open_world: Any, *arguments: Any) -> None:
        self.progress: Progress | None = None
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._is_busy = False
        self._address = _structs.address()
        open_world(*arguments, self._address)
        # The C API keeps only this object's address, so it must live as long as the world.
        _native.set_progress(self._address.value, _native.REPORT, id(self))

    def __call__(self, task: str, done: float) -> None:
        if self.progress is not None:
            self.progress(task, done)

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        if os.getpid() != self._process:
            raise Error(
                "the world was opened before a fork, and has no threads here",
                "open it in this process",
            )
        with self._lock:
            if self._is_busy:
                raise Error(
                    "the world is in the middle of a call",
                    "do not use it from its progress function or a signal handler",
                )
            try:
                self._is_busy = True
                yield
            finally:
                self._is_busy = False

    @contextmanager
    def use(self) -> Iterator[int]:
        """Gives the world's address. What Karst returns by pointer lasts until the block ends."""
        with self._exclusive():
            world = self._address.value
            if not world:
                raise InputError("the world is closed", "open it again")
            yield world
            messages = list(iter(lambda: _native.warning(world), None))
        for message in messages:
            _warn(message.decode(errors="replace"))

    def call(self, function: Any, *arguments: Any) -> None:
        with self.use() as world:
            function(world, *arguments)

    def close(self) -> None:
        if os.getpid() == self._process:
            with self._exclusive():
                world, self._address.value = self._address.value, 0
                _native.close(world)
