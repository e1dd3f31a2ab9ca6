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

# Calls that have been described, which hold their contexts: see _memo.
MEMO: dict[Hashable, Any] = {}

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
