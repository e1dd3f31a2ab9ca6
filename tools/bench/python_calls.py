#!/usr/bin/env python3
"""Times what the Python package adds to a repeated small call, in microseconds.

The library's own time is that of running a call that is described already, with its results in
place. The two kinds of call take turns, and each figure is a median.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array

import foldcl
from foldcl import _core, _request

X = np.random.default_rng(0).standard_normal((16, 64)).astype("f4")
CASES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "sum": lambda np, x, out: np.sum(x),
    "sum, axis": lambda np, x, out: np.sum(x, axis=1),
    "sum, out": lambda np, x, out: np.sum(x, axis=1, out=out),
    "var, keepdims": lambda np, x, out: np.var(x, axis=(0,), ddof=1, keepdims=True),
    "argmax": lambda np, x, out: np.argmax(x, axis=1),
    "median": lambda np, x, out: np.median(x, axis=1),
    "quantile": lambda np, x, out: np.quantile(x, [0.1, 0.9], axis=1),
    "histogram": lambda np, x, out: np.histogram(x, 16, (-2, 2)),
    "cumsum": lambda np, x, out: np.cumsum(x, axis=1),
}


def described(call: Callable[[], Any]) -> tuple[Any, Any]:
    """The request that a call makes, and its result."""
    requests = []
    describe = _request.Request.describe

    def watch(request: Any, *arguments: Any) -> None:
        requests.append(request)
        describe(request, *arguments)

    setattr(_request.Request, "describe", watch)
    result = call()
    setattr(_request.Request, "describe", describe)
    return requests[-1], result


def measure(case: Callable[[Any, Any, Any], Any], queue: Any) -> tuple[float, float]:
    x = X if queue is None else cl.array.to_device(queue, X)
    out = np.empty(len(X), "f4") if queue is None else cl.array.empty(queue, len(X), "f4")
    request, result = described(lambda: case(foldcl, x, out))
    expected = case(np, X, np.empty(len(X), "f4"))
    if isinstance(result, tuple):
        result, expected = result[0], expected[0]
    np.testing.assert_allclose(result if queue is None else result.get(), expected, 1e-4, 1e-4)
    call: _core.Call = request.call
    arrays = [*request.arrays(), np.array(result) if queue is None else result]
    bare, whole = [], []
    for _ in range(3000):
        start = time.perf_counter()
        if queue is None:
            call.run(arrays)
        else:
            event = call.enqueue(arrays, [])
        bare.append(time.perf_counter() - start)
        if queue is not None:
            cl.Event.from_int_ptr(event, False).wait()
        start = time.perf_counter()
        latest = case(foldcl, x, out)
        whole.append(time.perf_counter() - start)
        if queue is not None:
            queue.finish()
        del latest
    return 1e6 * statistics.median(bare), 1e6 * statistics.median(whole)


def main() -> None:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    print(f"pyopencl on {queue.device.name}; NumPy arrays on the default device")
    print(f"{'':16}{'NumPy: library':>16}{'added':>8}{'pyopencl: library':>20}{'added':>8}")
    for name, case in CASES.items():
        (host, on_host), (device, on_device) = measure(case, None), measure(case, queue)
        print(f"{name:16}{host:16.1f}{on_host - host:8.1f}{device:20.1f}{on_device - device:8.1f}")


if __name__ == "__main__":
    main()
