#!/usr/bin/env python3
"""Times what the Python package adds to a repeated small call, in microseconds.

The library's own time is that of running the calls that the function made, described already and
with their arrays and results in place. The two take turns, and the figures are medians.
"""

import statistics
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array

import foldcl
from foldcl._device import DeviceRequest
from foldcl._host import HostRequest

X = np.random.default_rng(0).standard_normal((16, 64)).astype("f4")
ARRAYS = {
    "x": X, "out": np.empty(len(X), "f4"), "row": X[0].copy(), "mask": X > 0,
    "labels": np.arange(64) % 4, "offsets": np.array([0, 9, 64]),
}
EDGES, Q = np.array([-2, -1, 0, 0.5, 4]), np.array([0.1, 0.9])
SWAPPED = X.astype(">f4")


class Tensor:
    """Has only DLPack, at the cost of NumPy's export."""

    def __init__(self, array: Any) -> None:
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


TENSOR, SUBCLASS = Tensor(X), X.view(np.memmap)
GROUPS, SEGMENTS = X.reshape(16, -1, 4).sum(1), np.add.reduceat(X, [0, 9], 1)
NORMED = X / np.sqrt((X * X).mean(1, keepdims=True) + 1e-5) * X[0]

# Each is a call on a module and the arrays, with its result where NumPy has no such call.
Case = tuple[Callable[[Any, Any], Any], Any]
CASES: dict[str, Case] = {
    "sum": (lambda np, a: np.sum(a.x), None),
    "sum, axis": (lambda np, a: np.sum(a.x, axis=1), None),
    "sum, out": (lambda np, a: np.sum(a.x, axis=1, out=a.out), None),
    "sum, dtype": (lambda np, a: np.sum(a.x, axis=1, dtype="f8"), None),
    "var, keepdims": (lambda np, a: np.var(a.x, axis=(0,), ddof=1, keepdims=True), None),
    "max, mask": (lambda np, a: np.max(a.x, axis=1, where=a.mask, initial=0.0), None),
    "argmax": (lambda np, a: np.argmax(a.x, axis=1), None),
    "nanargmax": (lambda np, a: np.nanargmax(a.x, axis=1), None),
    "median": (lambda np, a: np.median(a.x, axis=1), None),
    "quantile, list": (lambda np, a: np.quantile(a.x, [0.1, 0.9], axis=1), None),
    "quantile, array": (lambda np, a: np.quantile(a.x, Q, axis=1), None),
    "histogram": (lambda np, a: np.histogram(a.x, 16, (-2, 2)), None),
    "histogram, edges": (lambda np, a: np.histogram(a.x, EDGES), None),
    "histogram, weights": (lambda np, a: np.histogram(a.x, 16, (-2, 2), weights=a.x), None),
    "cumsum": (lambda np, a: np.cumsum(a.x, axis=1), None),
    "cumsum, no axis": (lambda np, a: np.cumsum(a.x), None),
    "topk": (lambda np, a: np.topk(a.x, 3), np.sort(X)[:, :-4:-1]),
    "rms_norm": (lambda np, a: np.rms_norm(a.x, weight=a.row), NORMED),
    "map": (
        lambda np, a: np.sum(a.x, 1, map="x * y * t", inputs=[a.row], params={"t": 0.5}),
        X @ X[0] / 2,
    ),
    "by, groups": (lambda np, a: np.sum(a.x, 1, by=a.labels, groups=4), GROUPS),
    "segments": (lambda np, a: np.sum(a.x, 1, segments=a.offsets), SEGMENTS),
    # With pyopencl, the rest also copy an array to the device or wait for a number from it.
    "segments, list": (lambda np, a: np.sum(a.x, 1, segments=[0, 9, 64]), SEGMENTS),
    "by": (lambda np, a: np.sum(a.x, 1, by=a.labels), GROUPS),
    "histogram, density": (lambda np, a: np.histogram(a.x, 16, (-2, 2), density=True), None),
    "histogram, no range": (lambda np, a: np.histogram(a.x, 16), None),
}
HOST_CASES: dict[str, Case] = {
    "sum, DLPack": (lambda np, a: np.sum(TENSOR, axis=1), X.sum(1)),
    "sum, memmap": (lambda np, a: np.sum(SUBCLASS, axis=1), None),
    "sum, big-endian": (lambda np, a: np.sum(SWAPPED, axis=1), None),
}


def watch(kind: Any, function: Callable[[], Any]) -> list[tuple[Any, list[Any]]]:
    """The library's calls that a function makes, each with its arrays and results."""
    calls = []
    repeat = kind.repeat

    def record(call: Any, made: Any, arrays: list[Any], out: Any) -> Any:
        calls.append((call, arrays))
        return repeat(call, made, arrays, out)

    kind.repeat = staticmethod(record)
    function()
    kind.repeat = staticmethod(repeat)
    return calls


def verify(case: Case, result: Any) -> None:
    function, expected = case
    if expected is None:
        expected = function(np, SimpleNamespace(**{k: v.copy() for k, v in ARRAYS.items()}))
    result, expected = (r[0] if isinstance(r, tuple) else r for r in (result, expected))
    found = result.get() if isinstance(result, cl.array.Array) else result
    np.testing.assert_allclose(found, expected, 1e-4, 1e-4)


def measure(case: Case, queue: Any) -> tuple[int, float, float]:
    """How many calls of the library it makes, their time, and what is added."""
    placed = {k: cl.array.to_device(queue, v) if queue else v.copy() for k, v in ARRAYS.items()}
    function, arguments = case[0], SimpleNamespace(**placed)
    calls = watch(DeviceRequest if queue else HostRequest, lambda: function(foldcl, arguments))
    verify(case, function(foldcl, arguments))
    bare, added = [], []
    for _ in range(3000):
        spent = 0.0
        for call, arrays in calls:
            start = time.perf_counter()
            event = call.enqueue(arrays, []) if queue else call.run(arrays)
            spent += time.perf_counter() - start
            if queue:
                cl.Event.from_int_ptr(event, False).wait()
        bare.append(spent)
        start = time.perf_counter()
        latest = function(foldcl, arguments)
        added.append(time.perf_counter() - start - spent)
        if queue:
            queue.finish()
        del latest
    return len(calls), 1e6 * statistics.median(bare), 1e6 * statistics.median(added)


def main() -> None:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    print(f"pyopencl on {queue.device.name}; NumPy arrays on the default device")
    print(f"{'':20}{'calls':>6}{'NumPy: library':>16}{'added':>8}{'pyopencl: library':>20}"
          f"{'added':>8}")
    for name, case in (CASES | HOST_CASES).items():
        line = "{:20}{:6}{:16.1f}{:8.1f}".format(name, *measure(case, None))
        print(line + ("{1:20.1f}{2:8.1f}".format(*measure(case, queue)) if name in CASES else ""))


if __name__ == "__main__":
    main()
