"""The functions that give one result for each slice, with NumPy's signatures."""

from __future__ import annotations

from typing import Any, SupportsIndex, Unpack

from numpy.typing import DTypeLike

from ._reduce import locate, reduce
from ._types import Array, Axis, Mask, Options, Result


def _either(ddof: float, correction: float | None) -> float:
    if correction is not None and ddof != 0:
        raise ValueError("ddof and correction can't be provided simultaneously.")
    return ddof if correction is None else correction


def sum(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, initial: Any = None, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The sum of the elements, as numpy.sum. exact=True rounds it only once."""
    return reduce("sum", a, axis, dtype, out, keepdims, where, options, initial)


def prod(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, initial: Any = None, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The product of the elements, as numpy.prod."""
    return reduce("prod", a, axis, dtype, out, keepdims, where, options, initial)


def mean(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, *, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The mean of the elements, as numpy.mean."""
    return reduce("mean", a, axis, dtype, out, keepdims, where, options)


def var(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None, ddof: float = 0,
    keepdims: bool = False, *, where: Mask = True, correction: float | None = None,
    **options: Unpack[Options],
) -> Result:
    """The variance of the elements, as numpy.var."""
    ddof = _either(ddof, correction)
    return reduce("var", a, axis, dtype, out, keepdims, where, options, None, False, ddof)


def std(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None, ddof: float = 0,
    keepdims: bool = False, *, where: Mask = True, correction: float | None = None,
    **options: Unpack[Options],
) -> Result:
    """The standard deviation of the elements, as numpy.std."""
    ddof = _either(ddof, correction)
    return reduce("std", a, axis, dtype, out, keepdims, where, options, None, False, ddof)


def min(
    a: Array, axis: Axis = None, out: Any = None, keepdims: bool = False, initial: Any = None,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The least of the elements, as numpy.min."""
    return reduce("min", a, axis, None, out, keepdims, where, options, initial)


def max(
    a: Array, axis: Axis = None, out: Any = None, keepdims: bool = False, initial: Any = None,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The greatest of the elements, as numpy.max."""
    return reduce("max", a, axis, None, out, keepdims, where, options, initial)


def argmin(
    a: Array, axis: SupportsIndex | None = None, out: Any = None, *, keepdims: bool = False,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The first index of the least of the elements, as numpy.argmin."""
    return locate("argmin", a, axis, out, keepdims, where, options)


def argmax(
    a: Array, axis: SupportsIndex | None = None, out: Any = None, *, keepdims: bool = False,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The first index of the greatest of the elements, as numpy.argmax."""
    return locate("argmax", a, axis, out, keepdims, where, options)


def nansum(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, initial: Any = None, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The sum of the elements that are not NaN, as numpy.nansum."""
    return reduce("sum", a, axis, dtype, out, keepdims, where, options, initial, skip_nan=True)


def nanprod(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, initial: Any = None, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The product of the elements that are not NaN, as numpy.nanprod."""
    return reduce("prod", a, axis, dtype, out, keepdims, where, options, initial, skip_nan=True)


def nanmean(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, *, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The mean of the elements that are not NaN, as numpy.nanmean."""
    return reduce("mean", a, axis, dtype, out, keepdims, where, options, skip_nan=True)


def nanvar(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None, ddof: float = 0,
    keepdims: bool = False, *, where: Mask = True, correction: float | None = None,
    **options: Unpack[Options],
) -> Result:
    """The variance of the elements that are not NaN, as numpy.nanvar."""
    ddof = _either(ddof, correction)
    return reduce("var", a, axis, dtype, out, keepdims, where, options, None, True, ddof)


def nanstd(
    a: Array, axis: Axis = None, dtype: DTypeLike | None = None, out: Any = None, ddof: float = 0,
    keepdims: bool = False, *, where: Mask = True, correction: float | None = None,
    **options: Unpack[Options],
) -> Result:
    """The standard deviation of the elements that are not NaN, as numpy.nanstd."""
    ddof = _either(ddof, correction)
    return reduce("std", a, axis, dtype, out, keepdims, where, options, None, True, ddof)


def nanmin(
    a: Array, axis: Axis = None, out: Any = None, keepdims: bool = False, initial: Any = None,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The least of the elements that are not NaN, as numpy.nanmin."""
    return reduce("min", a, axis, None, out, keepdims, where, options, initial, skip_nan=True)


def nanmax(
    a: Array, axis: Axis = None, out: Any = None, keepdims: bool = False, initial: Any = None,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The greatest of the elements that are not NaN, as numpy.nanmax."""
    return reduce("max", a, axis, None, out, keepdims, where, options, initial, skip_nan=True)


def nanargmin(
    a: Array, axis: SupportsIndex | None = None, out: Any = None, *, keepdims: bool = False,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The first index of the least of the elements that are not NaN, as numpy.nanargmin."""
    return locate("argmin", a, axis, out, keepdims, where, options, skip_nan=True)


def nanargmax(
    a: Array, axis: SupportsIndex | None = None, out: Any = None, *, keepdims: bool = False,
    where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The first index of the greatest of the elements that are not NaN, as numpy.nanargmax."""
    return locate("argmax", a, axis, out, keepdims, where, options, skip_nan=True)


def any(
    a: Array, axis: Axis = None, out: Any = None, keepdims: bool = False, *, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """Whether any element is true, as numpy.any."""
    return reduce("any", a, axis, None, out, keepdims, where, options)


def all(
    a: Array, axis: Axis = None, out: Any = None, keepdims: bool = False, *, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """Whether all the elements are true, as numpy.all."""
    return reduce("all", a, axis, None, out, keepdims, where, options)


def count_nonzero(
    a: Array, axis: Axis = None, *, out: Any = None, keepdims: bool = False, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """How many elements are not zero, as numpy.count_nonzero."""
    return reduce("count", a, axis, None, out, keepdims, where, options)


def size(
    a: Array, axis: Axis = None, *, out: Any = None, keepdims: bool = False, where: Mask = True,
    **options: Unpack[Options],
) -> Result:
    """How many elements take part, such as those of each group or under a mask."""
    return reduce("size", a, axis, None, out, keepdims, where, options)


def maxabs(
    a: Array, axis: Axis = None, *, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The greatest magnitude."""
    return reduce("maxabs", a, axis, dtype, out, keepdims, where, options)


def sumsq(
    a: Array, axis: Axis = None, *, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The sum of the squares of the magnitudes."""
    return reduce("sumsq", a, axis, dtype, out, keepdims, where, options)


def norm1(
    a: Array, axis: Axis = None, *, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The sum of the magnitudes."""
    return reduce("norm1", a, axis, dtype, out, keepdims, where, options)


def norm2(
    a: Array, axis: Axis = None, *, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """The Euclidean norm, which does not overflow or underflow on the way."""
    return reduce("norm2", a, axis, dtype, out, keepdims, where, options)


def logsumexp(
    a: Array, axis: Axis = None, *, dtype: DTypeLike | None = None, out: Any = None,
    keepdims: bool = False, where: Mask = True, **options: Unpack[Options],
) -> Result:
    """log(sum(exp(a))), which does not overflow on the way."""
    return reduce("logsumexp", a, axis, dtype, out, keepdims, where, options)
