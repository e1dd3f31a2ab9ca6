"""Medians, quantiles and top-k."""

from __future__ import annotations

import operator
import struct
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import is_pyopencl
from ._memo import perform
from ._request import Request
from ._types import F64, I64, Array, Axis, DType, Mask, Options, Result

Axes: TypeAlias = Axis | Sequence[int]
Method: TypeAlias = Literal["linear", "lower", "higher", "nearest", "midpoint"]

METHODS = {
    "linear": _core.LINEAR,
    "lower": _core.LOWER,
    "higher": _core.HIGHER,
    "nearest": _core.NEAREST,
    "midpoint": _core.MIDPOINT,
}


def _find_median(request: Request, op: str, out: Any, keepdims: bool, skip_nan: bool) -> Any:
    request.call.skip_nan = skip_nan
    return request.finish(_core.VALUES, None, out, keepdims)


def _median(
    a: Any, axis: Any, out: Any, keepdims: bool, where: Mask, options: Options, skip_nan: bool
) -> Any:
    axis = tuple(axis) if type(axis) is list else axis
    return perform(_find_median, "median", a, axis, out, where, options, (keepdims, skip_nan))


def _read_q(q: Any) -> tuple[Any, DType, bool]:
    """A number or a tuple, its type, and whether that leaves the type of the result alone."""
    if type(q) in (int, float):
        return q, F64 if type(q) is float else I64, True
    array = np.asarray(q.get() if is_pyopencl(q) else q)
    if array.ndim > 1:
        raise ValueError("q must be a scalar or 1d")
    # Such as fractions, bf16 and longdouble.
    if array.dtype.char == "g" or array.dtype.kind in "OV":
        array = array.astype(F64)
    return tuple(array.tolist()) if array.ndim else array.item(), array.dtype, False


def _find_quantiles(
    request: Request, op: str, out: Any, given: Any, whole: int, method: str, keepdims: bool,
    skip_nan: bool,
) -> Any:
    """`whole` is the q of the largest element."""
    q, dtype_of_q, is_weak = _read_q(given)
    if method not in METHODS:
        raise ValueError(f"method is {method!r}, but foldcl has only {', '.join(METHODS)}")
    call = request.call
    call.skip_nan = skip_nan
    call.method = METHODS[method]
    values = q if isinstance(q, tuple) else (q,)
    for value in values:
        if not 0 <= value <= whole:
            raise ValueError(f"q must be in the range [0, {whole}], not {value}")
    call.q = struct.pack(f"{len(values)}d", *[value / whole for value in values])

    # NumPy gives elements for a q of integers, and otherwise lets an array of q widen the result.
    is_real = dtype_of_q.kind == "f"
    if whole == 1 and method == "linear" and not is_real:
        call.method = _core.LOWER
    dtype = request.default_dtype()
    interpolates = call.method in (_core.LINEAR, _core.MIDPOINT)
    if not is_weak and interpolates and request.context.fp64:
        dtype = np.result_type(dtype, dtype_of_q if is_real else F64)
    shape = call.shape(keepdims)
    if values is q and len(q) == 1:
        shape = 1, *shape
    return request.finish_as(_core.VALUES, shape, dtype, out)


def _quantile(
    a: Any, q: Any, whole: int, axis: Any, out: Any, method: str, keepdims: bool, where: Mask,
    options: Options, skip_nan: bool,
) -> Any:
    axis = tuple(axis) if type(axis) is list else axis
    settings = q, whole, method, keepdims, skip_nan
    return perform(_find_quantiles, "quantile", a, axis, out, where, options, settings)


def median(
    a: Array, axis: Axes = None, out: Any = None, overwrite_input: bool = False,
    keepdims: bool = False, *, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The median of the elements, as numpy.median."""
    return _median(a, axis, out, keepdims, where, options, False)


def quantile(
    a: Array, q: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False,
    method: Method = "linear", keepdims: bool = False, *, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """For each q from 0 to 1, that quantile, as numpy.quantile."""
    return _quantile(a, q, 1, axis, out, method, keepdims, where, options, False)


def percentile(
    a: Array, q: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False,
    method: Method = "linear", keepdims: bool = False, *, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """For each q from 0 to 100, that percentile, as numpy.percentile."""
    return _quantile(a, q, 100, axis, out, method, keepdims, where, options, False)


def nanmedian(
    a: Array, axis: Axes = None, out: Any = None, overwrite_input: bool = False,
    keepdims: bool = False, *, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The median of the elements that are not NaN, as numpy.nanmedian."""
    return _median(a, axis, out, keepdims, where, options, True)


def nanquantile(
    a: Array, q: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False,
    method: Method = "linear", keepdims: bool = False, *, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """For each q from 0 to 1, that quantile without NaN, as numpy.nanquantile."""
    return _quantile(a, q, 1, axis, out, method, keepdims, where, options, True)


def nanpercentile(
    a: Array, q: ArrayLike, axis: Axes = None, out: Any = None, overwrite_input: bool = False,
    method: Method = "linear", keepdims: bool = False, *, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """For each q from 0 to 100, that percentile without NaN, as numpy.nanpercentile."""
    return _quantile(a, q, 100, axis, out, method, keepdims, where, options, True)


class TopK(NamedTuple):
    values: Result
    indices: Result


def _find_best(request: Request, op: str, out: None, k: int, smallest: bool) -> Any:
    request.call.k = k
    request.call.smallest = smallest
    dtype = request.default_dtype()
    shape = request.call.shape(False)
    request.add_result(_core.VALUES, shape, dtype)
    request.add_result(_core.INDICES, shape, I64)
    return request.run()


def topk(
    a: Array, k: SupportsIndex, axis: SupportsIndex = -1, *, largest: bool = True,
    where: Mask = True, **options: Unpack[Options],
) -> TopK:
    """The k largest or smallest elements along one axis, best first, and their indices.

    NaN ranks above infinity. Of equal elements, the one with the lowest index comes first.
    """
    settings = operator.index(k), not largest
    return TopK(*perform(_find_best, "topk", a, axis, None, where, options, settings))
