"""Softmax and the norms, which give a result for each element."""

from __future__ import annotations

from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._memo import perform
from ._request import Request
from ._types import F32, STAND_INS, Array, Axis, Mask, Options, Result

# The library takes an eps of 0 for the default.
NO_EPS = -1.0


def _apply(
    request: Request, form: str, out: Any, dtype: DTypeLike | None, eps: float | None = None,
    weight: Any = None, bias: Any = None,
) -> Any:
    if eps is not None:
        if not eps >= 0:
            raise ValueError(f"eps is {eps}, but must not be negative")
        request.call.eps = eps or NO_EPS
    if weight is not None:
        request.bind(_core.WEIGHT, weight)
    if bias is not None:
        request.bind(_core.BIAS, bias)
    held = request.inputs[0].dtype
    if held.kind == "c" and request.call.map is None:
        raise TypeError(f"{form} cannot take {held}: give it a real map, such as cabs(x)")
    if dtype is None and held in STAND_INS.values():
        dtype = F32
    return request.finish(_core.APPLIED, None if dtype is None else np.dtype(dtype), out)


def softmax(
    a: Array, axis: Axis = -1, *, dtype: DTypeLike | None = None, out: Any = None,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """exp(a) / sum(exp(a)), by default along the last axis. A masked element gives 0."""
    return perform(_apply, "softmax", a, axis, out, where, options, (dtype,))


def log_softmax(
    a: Array, axis: Axis = -1, *, dtype: DTypeLike | None = None, out: Any = None,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """a - logsumexp(a), by default along the last axis. A masked element gives -inf."""
    return perform(_apply, "log_softmax", a, axis, out, where, options, (dtype,))


def layer_norm(
    a: Array, axis: Axis = -1, *, weight: Array | None = None, bias: Array | None = None,
    eps: float = 1e-5, dtype: DTypeLike | None = None, out: Any = None, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """(a - mean) / sqrt(var + eps) * weight + bias, by default along the last axis."""
    return perform(_apply, "layer_norm", a, axis, out, where, options, (dtype, eps), (weight, bias))


def rms_norm(
    a: Array, axis: Axis = -1, *, weight: Array | None = None, eps: float = 1e-5,
    dtype: DTypeLike | None = None, out: Any = None, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """a / sqrt(mean(a * a) + eps) * weight, by default along the last axis."""
    return perform(_apply, "rms_norm", a, axis, out, where, options, (dtype, eps), (weight,))


def normalize(
    a: Array, axis: Axis = -1, *, eps: float = 1e-12, dtype: DTypeLike | None = None,
    out: Any = None, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """a / max(norm2(a), eps), by default along the last axis."""
    return perform(_apply, "normalize", a, axis, out, where, options, (dtype, eps))
