"""Histograms. NumPy works out the edges, so that they are its very own."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._host import adopt, is_pyopencl
from ._memo import KINDS, perform, start
from ._request import Request
from ._types import F32, F64, I64, Array, Axis, DType, Mask, Options, Result, in_numpy

MOST_BINS = 2**24

# The edges of more bins are not kept between calls.
MOST_KEPT = 2**16


def _space(dtype: DType, count: int, low: Any, high: Any) -> tuple[Any, tuple[Any, float, float]]:
    """The edges of equal bins, and what the library is told of them.

    It is faster with only their range, so it gets the edges only if it would work out others.
    """
    if count > MOST_BINS:
        raise ValueError(f"a histogram has at most {MOST_BINS} bins, not {count}")
    dtype = in_numpy(dtype.newbyteorder("="))
    sample = np.empty(0, np.uint8 if dtype.kind == "b" else dtype)
    edges = np.histogram_bin_edges(sample, count, (low, high))
    low, high = float(low), float(high)
    own = np.linspace(low, high, count + 1).astype(dtype if dtype.kind == "f" else F64)
    if low < high and np.array_equal(edges, own):
        return edges, (count, low, high)
    return edges, (edges.astype(F64).tobytes(), 0, 0)


_space_again = functools.lru_cache(maxsize=16, typed=True)(_space)


def _find_range(a: Any, where: Mask, options: Options) -> tuple[Any, Any]:
    """As in NumPy, it is from 0 to 1 if no element takes part."""
    found = []
    for op in "size", "min", "max":
        if op == "size" and where is True:
            found.append(start(op, a, None, where, options).inputs[0].size)
        else:
            request = start(op, a, None, where, options)
            found.append(request.fetch(request.finish(_core.VALUES, None)))
        if not found[0]:
            return 0, 1
    low, high = (end.astype(np.uint8) if end.dtype.kind == "b" else end for end in found[1:])
    if not np.isfinite([low, high]).all():
        raise ValueError(f"autodetected range of [{low}, {high}] is not finite")
    return low, high


def _is_large(edges: Any) -> bool:
    return bool(edges.size) and max(-int(edges[0]), int(edges[-1])) > 2**53


def _move(options: Options, edges: Any) -> Options:
    """The library compares as f64. Integers that it would round are counted from the first edge."""
    if int(edges[-1]) - int(edges[0]) > 2**53:
        raise ValueError("integer edges may be at most 2**53 apart, or else give them as floats")
    moved = options.copy()
    moved["map"] = f"(long)((ulong)({options.get('map') or 'x'}\n) - (ulong)first_edge)"
    moved["params"] = {**options.get("params", {}), "first_edge": edges[0]}
    return moved


def _count(
    request: Request, op: str, out: None, bins: int | bytes, low: float, high: float,
    weights: int = 0,
) -> Any:
    """`bins` is their number or their edges, and `weights` the number of that input, or 0."""
    call = request.call
    call.has_bins = True
    if isinstance(bins, bytes):
        call.edges = bins
        request.is_one_off = len(bins) > 8 * MOST_KEPT
    else:
        call.bin_count, call.low, call.high = bins, low, high
    if not weights:
        return request.finish(_core.VALUES, I64)
    call.of = f"x{weights}"
    if (request.inputs[weights].shape or (1,)) != request.inputs[0].shape:
        raise ValueError("weights should have the same shape as a.")
    return request.finish(_core.VALUES, in_numpy(request.inputs[weights].dtype))


def _to_density(counts: Any, axis: int, edges: Any, options: Options) -> Any:
    request = start("sum", counts, axis, True, {"device": options.get("device")})
    dtype = F64 if request.context.fp64 else F32
    request.add_input(np.diff(edges).astype(dtype).reshape(-1, *[1] * (counts.ndim - 1 - axis)))
    request.call.then = "x / y / r0"
    return request.finish(_core.APPLIED, dtype)


def histogram(
    a: Array, bins: SupportsIndex | ArrayLike = 10, range: Sequence[float] | None = None,
    density: bool | None = None, weights: Array | None = None, *, axis: Axis = None,
    where: Mask = True, **options: Unpack[Options],
) -> tuple[Result, NDArray[Any]]:
    """The count in each bin, and the bins' edges, as numpy.histogram.

    With `axis`, each slice along those axes has a histogram, and the bins' axis stands where the
    first of them stood. The edges are always a NumPy array.
    """
    if isinstance(bins, str):
        raise ValueError(f"foldcl has no estimator {bins!r}: give the number of bins, or edges")
    if options and options.get("by") is not None:
        raise TypeError("a histogram takes no by")
    data: Any = a if type(a) in KINDS or is_pyopencl(a) else adopt(a, 0)
    data = data if data.shape else data.reshape(1)
    # Only the weights are added up.
    plain = options
    if options:
        plain = options.copy()
        plain["exact"] = False
    dtype = data.dtype
    if dtype.kind == "c" or (options and options.get("map") is not None):
        dtype = start("min", data, axis, where, plain).default_dtype()
    given: Any = bins
    if type(given) is int or np.ndim(given) == 0:
        low, high = _find_range(data, where, plain) if range is None else range
        count = given if type(given) is int else operator.index(given)
        space: Any = _space if count > MOST_KEPT else _space_again
        edges, settings = space(dtype, count, low, high)
        edges = edges.copy()
    else:
        edges = np.histogram_bin_edges(np.empty(0), given.get() if is_pyopencl(given) else given)
        moved = edges
        if edges.dtype.kind in "iu" and dtype.kind in "iu" and _is_large(edges):
            moved, options, plain = edges - edges[0], *(_move(o, edges) for o in (options, plain))
        settings = moved.astype(F64).tobytes(), 0, 0
    if weights is None:
        counts = perform(_count, "size", data, axis, None, where, plain, settings)
    else:
        weighted = options.copy()
        weighted["inputs"] = inputs = [*options.get("inputs", ()), weights]
        counts = perform(_count, "sum", data, axis, None, where, weighted, (*settings, len(inputs)))
    if not density:
        return counts, edges
    axes = start("size", data, axis, where, options).axes
    return _to_density(counts, (axes & -axes).bit_length() - 1, edges, options), edges
