"""Cumulative sums and products."""

from __future__ import annotations

from typing import Any, SupportsIndex, Unpack

from numpy.typing import DTypeLike

from . import _core
from ._arrays import is_pyopencl
from ._memo import KINDS, perform, to_first
from ._reduce import compute_in
from ._request import Request
from ._types import NUMBERS, Array, Mask, Options, Result


def _copy(request: Request, op: str, out: None) -> Any:
    return request.finish(_core.VALUES, request.inputs[0].dtype)


def _run(
    request: Request, op: str, out: Any, dtype: DTypeLike | None, skip_nan: bool, is_flat: bool
) -> Any:
    if is_flat:
        a = request.inputs[0]
        request.call.describe(0, NUMBERS[a.dtype], (a.size,), (a.dtype.itemsize,))
    request.call.has_scan = True
    request.call.skip_nan = skip_nan
    return request.finish(_core.VALUES, compute_in(request, op, dtype, out), out)


def _scan(
    op: str, a: Any, axis: Any, dtype: DTypeLike | None, out: Any, where: Mask, options: Options,
    skip_nan: bool,
) -> Any:
    if type(axis) is tuple:
        raise TypeError(f"cum{op} takes one axis or None, not a tuple")
    a = a if type(a) in KINDS else to_first(a)
    a = a if a.shape else a.reshape(1)
    is_flat = axis is None and a.ndim > 1
    if is_flat:
        if where is not True or options.get("inputs"):
            raise ValueError("with a mask or further inputs, a scan of several axes needs an axis")
        # A scan runs along one axis, so a view that is not contiguous may have to be copied.
        if not a.flags.c_contiguous:
            if is_pyopencl(a):
                a = perform(_copy, "sum", a, (), None, True, {})
            else:
                a, is_flat = a.reshape(-1), False
    return perform(_run, op, a, axis, out, where, options, (dtype, skip_nan, is_flat))


def cumsum(
    a: Array, axis: SupportsIndex | None = None, dtype: DTypeLike | None = None, out: Any = None, *,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The sum of every prefix, as numpy.cumsum."""
    return _scan("sum", a, axis, dtype, out, where, options, False)


def cumprod(
    a: Array, axis: SupportsIndex | None = None, dtype: DTypeLike | None = None, out: Any = None, *,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The product of every prefix, as numpy.cumprod."""
    return _scan("prod", a, axis, dtype, out, where, options, False)


def nancumsum(
    a: Array, axis: SupportsIndex | None = None, dtype: DTypeLike | None = None, out: Any = None, *,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The sum of every prefix, leaving NaN out, as numpy.nancumsum."""
    return _scan("sum", a, axis, dtype, out, where, options, True)


def nancumprod(
    a: Array, axis: SupportsIndex | None = None, dtype: DTypeLike | None = None, out: Any = None, *,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The product of every prefix, leaving NaN out, as numpy.nancumprod."""
    return _scan("prod", a, axis, dtype, out, where, options, True)
