"""How the peers do the cases of an apply. Each way gives a list that starts with the result."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from peer_case import Case

EPS = 1e-5


@dataclass
class Operands:
    """What a case reads beside its input, as arrays of one library."""

    weight: Any = None
    bias: Any = None
    rows: Any = None  # a causal mask keeps the elements where columns < rows
    columns: Any = None

    def masked(self, library: Any, x: Any) -> Any:
        return x if self.rows is None else library.where(self.columns < self.rows, x, -math.inf)


def make_operands(case: Case, reals: Callable[[Any], Any], whole: Callable[[Any], Any]) -> Operands:
    """The two functions convert NumPy's arrays."""
    operands = Operands()
    if case.weight:
        shape = [size if axis in case.weight else 1 for axis, size in enumerate(case.shape)]
        ramp = np.linspace(0.5, 1.5, math.prod(shape), dtype=np.float32).reshape(shape)
        operands.weight = reals(ramp)
        operands.bias = reals(ramp - 1) if case.ops == ["layer_norm"] else None
    if case.causal:
        rows = 3 * np.arange(case.shape[0], dtype=np.int32)
        operands.rows = whole(rows.reshape([-1] + [1] * (len(case.shape) - 1)))
        operands.columns = whole(np.arange(case.shape[-1], dtype=np.int32))
    return operands


def formula(case: Case, library: Any, x: Any, operands: Operands) -> list[Any]:
    """In the functions that NumPy, PyTorch and JAX share."""
    over = {"axis": case.axes, "keepdims": True}
    name = case.then or case.ops[0]
    if name == "quantise":
        scale = library.amax(abs(x), **over)
        return [x / scale * 448, scale]
    if name == "normalize":
        return [x / library.clip(library.sum(x * x, **over) ** 0.5, 1e-12, None)]
    if name in ("softmax", "log_softmax"):
        x = operands.masked(library, x)
        x = x - library.amax(x, **over)
        powers = library.exp(x)
        total = library.sum(powers, **over)
        return [powers / total if name == "softmax" else x - library.log(total)]
    x = x if name == "rms_norm" else x - library.mean(x, **over)
    x = x * (library.mean(x * x, **over) + (0 if case.then else EPS)) ** -0.5
    x = x if operands.weight is None else x * operands.weight
    return [x if operands.bias is None else x + operands.bias]


def built_in(case: Case, torch: Any, operands: Operands) -> Callable[[Any], Any] | None:
    """The function that PyTorch has for the case, if any."""
    functional, name, axes, shape = torch.nn.functional, case.ops[0], case.axes, case.shape
    weight, bias = (x if x is None else x.flatten() for x in (operands.weight, operands.bias))
    first_reduced = len(shape) - len(axes)
    rows = axes == tuple(range(first_reduced, len(shape))) and case.weight in ((), axes)
    length = [case.length]
    if name in ("softmax", "log_softmax") and len(axes) == 1:
        return lambda x: getattr(functional, name)(operands.masked(torch, x), axes[0])
    if name == "normalize":
        return lambda x: functional.normalize(x, dim=axes)
    if name == "rms_norm" and rows:
        return lambda x: functional.rms_norm(x.flatten(first_reduced), length, weight, EPS)
    if (name == "layer_norm" or case.then == "standardise") and rows:
        eps = 0 if case.then else EPS
        return lambda x: functional.layer_norm(x.flatten(first_reduced), length, weight, bias, eps)
    if name == "layer_norm" and (len(shape), axes, case.weight) == (4, (2, 3), (1, 2)):
        return lambda x: functional.group_norm(x.flatten(1, 2), shape[1], weight, bias, EPS)
    if name == "layer_norm" and (len(shape), axes, case.weight) == (4, (0, 2, 3), (1,)):
        return lambda x: functional.batch_norm(x, None, None, weight, bias, True, eps=EPS)
    return None


def is_right(case: Case, data: Any, result: Any, to_numpy: Callable[[Any], Any]) -> bool:
    """Compares the last slice, which a causal mask does not empty, with the formula in float64."""
    def last(array: Any) -> Any:
        axes = range(-array.ndim, 0)
        return array[tuple(slice(None if a % len(case.shape) in case.axes else -1, None)
                           for a in axes)]

    x = to_numpy(last(data)).astype(np.float64)
    wanted = formula(case, np, x, make_operands(case, last, last))[0]
    got = to_numpy(last(result.reshape(case.shape))).astype(np.float64)
    share = 0.15 if case.result.startswith("f8") else 0.03
    return bool(np.allclose(got, wanted, rtol=share, atol=share * float(np.median(abs(wanted)))))
