"""The library's contexts, which hold built kernels, and so are kept between calls."""

import os
import threading
from collections.abc import Hashable
from typing import Any

from . import _core

# A context keeps its OpenCL context alive, so the oldest is dropped beyond this many.
MOST = 8

_contexts: dict[Hashable, _core.Context] = {}
_lock = threading.Lock()


class Memo(dict[Hashable, Any]):
    """Calls that have been described, which hold their contexts. It starts afresh when it is full.

    A call takes one place, and another for each so many numbers that it holds.
    """

    PLACES, NUMBERS_IN_A_PLACE = 256, 4096
    places_taken = 0

    def clear(self) -> None:
        super().clear()
        self.places_taken = 0

    def keep(self, key: Hashable, entry: Any, numbers: int) -> None:
        places = 1 + numbers // self.NUMBERS_IN_A_PLACE
        if places <= self.PLACES // 2:
            if self.places_taken + places > self.PLACES:
                self.clear()
            self.places_taken += places
            self[key] = entry


MEMO = Memo()

_is_forked = False


def _after_fork() -> None:
    """A driver does not survive a fork. Using its objects would hang, and freeing them crash."""
    global _lock, _is_forked
    _lock = threading.Lock()
    for context in _contexts.values():
        _is_forked = context.is_inherited = True
    _contexts.clear()
    MEMO.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _make(key: Hashable, *arguments: Any) -> _core.Context:
    if _is_forked:
        raise RuntimeError(
            "OpenCL cannot be used after a fork: start processes with "
            'multiprocessing.get_context("spawn")'
        )
    with _lock:
        if key not in _contexts:
            _contexts[key] = _core.Context(*arguments)
        if len(_contexts) > MOST:
            del _contexts[next(iter(_contexts))]
            MEMO.clear()
        return _contexts[key]


def of_device(selector: str | int | None) -> _core.Context:
    return _contexts.get(selector) or _make(selector, None if selector is None else str(selector))


def of_array(array: Any) -> _core.Context:
    key = _core.owners_of_queue(array)
    return _contexts.get(key) or _make(key, None, array)
