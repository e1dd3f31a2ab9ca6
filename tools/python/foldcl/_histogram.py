"""Histograms. NumPy works out the edges, so that they are its very own."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import is_pyopencl
from ._memo import KINDS, OPS, perform, to_first
from ._request import Request
from ._types import F32, F64, I64, NUMBERS, Array, Axis, DType, Mask, Options, Result, in_numpy

MOST_BINS = 2**24


def _find_ends(request: Request, op: str, out: None) -> Any:
    """The least and the greatest element, from one read."""
    request.call.exact = False
    dtype = request.default_dtype()
    # The call's values are the first element of the result, and it puts the max in the next.
    request.call.adds_max = True
    request.add_result(_core.VALUES, (2,), dtype)
    request.call.describe(_core.VALUES, NUMBERS[dtype], (), ())
    return request.run()


def _find_size(request: Request, op: str, out: None) -> Any:
    request.call.exact = False
    return request.finish(_core.VALUES, I64)


def _find_range(a: Any, where: Mask, options: Options) -> tuple[Any, Any]:
    """As in NumPy, it is from 0 to 1 if no element takes part."""
    if not a.size:
        return 0, 1
    fetch = KINDS[type(a)].fetch
    ends = fetch(perform(_find_ends, "min", a, None, None, where, options))
    if ends.dtype.kind == "b":
        ends = ends.astype(np.uint8)
    low, high = ends[0], ends[1]
    may_be_empty = where is not True and not low < high
    if may_be_empty and not fetch(perform(_find_size, "size", a, None, None, where, options)):
        return 0, 1
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ValueError(f"autodetected range of [{low}, {high}] is not finite")
    return low, high


def _are_edges(bins: Any) -> bool:
    """As np.ndim(bins) > 0, which would convert a list."""
    return bool(bins.shape) if hasattr(bins, "shape") else hasattr(bins, "__len__")


def _type_of_elements(request: Request, op: str) -> DType:
    """After any map. Asking for that of their min also refuses the types that have no order."""
    call, dtype = request.call, request.inputs[0].dtype
    if dtype.kind == "c" or call.map is not None:
        call.op = OPS["min"]
        dtype = request.default_dtype()
        call.op = OPS[op]
    return in_numpy(dtype)


def _set_equal_bins(call: _core.Call, dtype: DType, count: int, low: Any, high: Any) -> Any:
    """The library is faster with a range, so it gets the edges only if it would find others."""
    if count > MOST_BINS:
        raise ValueError(f"a histogram has at most {MOST_BINS} bins, not {count}")
    sample = np.empty(0, np.uint8 if dtype.kind == "b" else dtype)
    edges = np.histogram_bin_edges(sample, count, (low, high))
    low, high = float(low), float(high)
    own = np.linspace(low, high, count + 1).astype(dtype if dtype.kind == "f" else F64)
    if low < high and np.array_equal(edges, own):
        call.bin_count, call.low, call.high = count, low, high
    else:
        call.edges = edges.astype(F64).tobytes()
    return edges


def _set_edges(request: Request, dtype: DType, given: Any) -> Any:
    """The library compares as f64. Integers that it would round are counted from the first edge."""
    call = request.call
    moved = edges = np.histogram_bin_edges(np.empty(0), given).copy()
    are_integers = edges.size and edges.dtype.kind in "iu" and dtype.kind in "iu"
    if are_integers and max(-int(edges[0]), int(edges[-1])) > 2**53:
        if int(edges[-1]) - int(edges[0]) > 2**53:
            raise ValueError("integer edges may be at most 2**53 apart, or else must be floats")
        call.map = f"(long)((ulong)({call.map or 'x'}\n) - (ulong)histogram_start)"
        request.add_parameter("histogram_start", edges[0])
        moved = edges - edges[0]
    call.edges = moved.astype(F64).tobytes()
    return edges


def _divide(request: Request, op: str, out: None) -> Any:
    request.call.then = "x / y / r0"
    return request.finish(_core.APPLIED, request.inputs[1].dtype)


def _to_density(request: Request, rank: int, edges: Any, device: Any) -> Callable[[Any], Any]:
    """Gives the function for that request's counts, which have that rank."""
    axis = (request.axes & -request.axes).bit_length() - 1
    widths = np.diff(edges).astype(F64 if request.context.fp64 else F32)
    options: Options = {"inputs": [widths.reshape(-1, *[1] * (rank - 1 - axis))], "device": device}
    return lambda counts: (perform(_divide, "sum", counts, axis, None, True, options), edges.copy())


def _count(
    request: Request, op: str, out: None, bins: Any, range: Any, weights: int, density: bool,
    device: Any,
) -> Any:
    """With no range, `bins` has the edges. `weights` is the number of that input, or 0."""
    call, bins = request.call, bins.get() if is_pyopencl(bins) else bins
    # Only the weights are added up.
    is_exact, call.exact = call.exact, False
    dtype = _type_of_elements(request, op)
    if range is None:
        edges = _set_edges(request, dtype, bins)
    else:
        low, high = range
        edges = _set_equal_bins(call, dtype, operator.index(bins), low, high)
    call.has_bins = True
    result_dtype = I64
    if weights:
        if (request.inputs[weights].shape or (1,)) != request.inputs[0].shape:
            raise ValueError("weights should have the same shape as a.")
        call.of, call.exact = f"x{weights}", is_exact
        result_dtype = in_numpy(request.inputs[weights].dtype)
    counts = request.finish(_core.VALUES, result_dtype)

    request.numbers_held = 2 * edges.size
    if density:
        request.then = _to_density(request, counts.ndim, edges, device)
    else:
        request.then = lambda counts: (counts, edges.copy())
    return counts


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
    if options and (options.get("by") is not None or options.get("segments") is not None):
        raise TypeError("a histogram takes no by and no segments")
    data: Any = a if type(a) in KINDS else to_first(a)
    data = data if data.shape else data.reshape(1)
    if type(bins) is not int and _are_edges(bins):
        range = None
    elif range is None:
        range = _find_range(data, where, options)
    op, number = "size", 0
    if weights is not None:
        options["inputs"] = inputs = [*options.get("inputs", ()), weights]
        op, number = "sum", len(inputs)
    settings = bins, range, number, density, options.get("device")
    result: tuple[Any, Any] = perform(_count, op, data, axis, None, where, options, settings)
    return result
