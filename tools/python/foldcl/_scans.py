"""Cumulative sums and products."""

from __future__ import annotations

from typing import Any, SupportsIndex, Unpack

from numpy.typing import DTypeLike

from . import _core
from ._host import adopt, is_pyopencl
from ._memo import KINDS, perform, start
from ._reduce import compute_in
from ._request import Request
from ._types import Array, Mask, Options, Result


def _flatten(a: Any) -> Any:
    """A scan runs along one axis, so a view that is not contiguous has to be copied."""
    if not is_pyopencl(a):
        return a.reshape(-1)
    if not a.flags.c_contiguous:
        a = start("sum", a, (), True, {}).finish(_core.VALUES, a.dtype)
    return a.reshape(a.size)


def _run(request: Request, op: str, out: Any, dtype: DTypeLike | None, skip_nan: bool) -> Any:
    request.call.has_scan = True
    request.call.skip_nan = skip_nan
    return request.finish(_core.VALUES, compute_in(request, op, dtype, out), out)


def _scan(
    op: str, a: Any, axis: Any, dtype: DTypeLike | None, out: Any, where: Mask, options: Options,
    skip_nan: bool,
) -> Any:
    if type(axis) is tuple:
        raise TypeError(f"cum{op} takes one axis or None, not a tuple")
    if type(a) not in KINDS and not is_pyopencl(a):
        a = adopt(a, 0)
    if (axis is None or not a.shape) and a.ndim != 1:
        if a.ndim and (where is not True or options.get("inputs")):
            raise ValueError("with a mask or further inputs, a scan of several axes needs an axis")
        a = _flatten(a)
    return perform(_run, op, a, axis, out, where, options, (dtype, skip_nan))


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
