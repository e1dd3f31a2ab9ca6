"""How the peers do scans: inclusive and forward, by one operator. A function gives a list that
holds the result."""

from collections.abc import Callable
from typing import Any

import numpy as np
from peer_case import Case

Function = Callable[[Any], Any]
STEPS: dict[str, Any] = {"sum": np.add, "max": np.maximum, "logsumexp": np.logaddexp}
CHECKED = 1 << 20  # elements of a slice


def is_known(case: Case) -> bool:
    return case.scan == "inclusive" and case.segments == "-" and ",".join(case.ops) in STEPS


def numpy_functions(case: Case) -> list[Function]:
    """Down columns, a loop over the rows is often faster than NumPy's own."""
    step = STEPS[case.ops[0]]
    axis, out = case.axes[0], np.zeros(case.shape, case.result_type(case.ops[0]))

    def by_rows(x: Any) -> Any:
        rows, results = np.moveaxis(x, axis, 0), np.moveaxis(out, axis, 0)
        results[0] = rows[0]
        for row in range(1, case.length):
            step(results[row - 1], rows[row], out=results[row])
        return [out]

    functions = [lambda x: [step.accumulate(x, axis, out.dtype, out)]]
    return [*functions, by_rows] if case.length <= out.size // 256 else functions


def torch_function(case: Case, torch: Any, reuses_output: bool = False) -> Function:
    """On a CPU, the pages of a fresh output can take longer than the scan."""
    axis, dtype = case.axes[0], getattr(torch, case.result_type(case.ops[0]))
    out = torch.zeros(case.shape, dtype=dtype) if reuses_output else None
    if reuses_output and case.ops == ["max"]:
        out = (out, torch.zeros(case.shape, dtype=torch.int64))
    options = {"out": out} if reuses_output else {}
    functions: dict[str, Function] = {
        "sum": lambda x: [torch.cumsum(x, axis, dtype=dtype, **options)],
        "max": lambda x: [torch.cummax(x, axis, **options).values],
        "logsumexp": lambda x: [torch.logcumsumexp(x, axis, **options)],
    }
    return functions[case.ops[0]]


def jax_function(case: Case, jax: Any) -> Function:
    scans = {"sum": jax.lax.cumsum, "max": jax.lax.cummax, "logsumexp": jax.lax.cumlogsumexp}
    scan, dtype = scans[case.ops[0]], case.result_type(case.ops[0])
    return lambda x: [scan(x.astype(dtype), case.axes[0])]


def is_right(case: Case, data: Any, result: Any, to_numpy: Callable[[Any], Any]) -> bool:
    """Compares the start of the first slice with a scan in float64."""
    x, got = (to_numpy(case.first(a)[:CHECKED]).astype(np.float64) for a in (data, result))
    step = STEPS[case.ops[0]]
    wanted = step.accumulate(x)
    return bool(np.allclose(got, wanted, rtol=0, atol=0.02 * float(abs(wanted).max())))
