"""What the reductions share: NumPy's `dtype`, `out` and `initial` in the library's terms."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._memo import perform
from ._request import Request
from ._types import F32, F64, I64, NUMBERS, Axis, DType, Mask, Options, in_numpy


def compute_in(request: Request, op: str, dtype: DTypeLike | None, out: Any) -> DType | None:
    """As in NumPy, the elements are cast to `dtype`, or to the type of an `out` of doubles."""
    held = request.inputs[0].dtype
    if dtype is not None:
        wanted = np.dtype(dtype)
    elif getattr(out, "dtype", F32).char in "dD":
        wanted = out.dtype.newbyteorder("=")
    else:
        return None
    call, cast = request.call, in_numpy(wanted)
    if call.map is not None:
        held = request.default_dtype()
    if held.kind == "c":
        cast = np.result_type(cast, np.complex64)
    elif cast.kind == "c" or cast.char == "e":
        cast = F64 if cast.char == "D" else F32
    # Integers wrap alike in any width.
    wraps = op in ("sum", "prod") and cast.kind in "iu" and held.kind in "biu"
    usual = F32 if held.char == "e" else in_numpy(held)
    if not wraps and (call.map is not None or cast != usual):
        call.map = "x" if call.map is None else call.map
        call.map_dtype = NUMBERS[cast]
    return wanted


def start_from(request: Request, op: str, dtype: DType, initial: Any) -> None:
    """A map joins `initial` to each result, or for min and max to each element."""
    call, value = request.call, in_numpy(dtype).type(initial)
    if call.exact:
        raise ValueError("an exact sum takes no initial, which would round it a second time")
    wide = {"b": I64, "i": I64, "u": np.dtype(np.uint64)}.get(value.dtype.kind)
    wide = wide if wide is not None else F64 if value.dtype.char in "dD" else F32
    request.add_parameter("initial_real", wide.type(value.real))
    start = "initial_real"
    if dtype.kind == "c":
        request.add_parameter("initial_imaginary", wide.type(value.imag))
        start = f"({'double2' if wide == F64 else 'float2'})(initial_real, initial_imaginary)"
    if op == "sum":
        call.result_map = f"x + {start}"
    elif op == "prod":
        call.result_map = f"cmul(x, {start})" if dtype.kind == "c" else f"x * {start}"
    elif request.is_grouped:
        raise TypeError(f"the {op} of groups or segments takes no initial")
    elif any(a.size == 0 for a in request.inputs):
        call.where, call.result_map = "1", start
    else:
        x, beats = f"({call.map or 'x'}\n)", "<" if op == "min" else ">"
        nan = f"{start} != {start}" if call.skip_nan else f"{x} != {x}"
        call.of = f"({call.where or 1}\n) && ({x} {beats} {start} || {nan}) ? {x} : {start}"
        call.where = call.map = None


def _reduce(
    request: Request, op: str, out: Any, dtype: DTypeLike | None, keepdims: bool, initial: Any,
    skip_nan: bool, correction: float,
) -> Any:
    request.call.skip_nan = skip_nan
    request.call.correction = correction
    wanted = None
    if dtype is not None or op in ("sum", "prod", "mean", "var", "std"):
        wanted = compute_in(request, op, dtype, out)
    if initial is not None:
        wanted = request.default_dtype() if wanted is None else wanted
        start_from(request, op, wanted, initial)
    elif op in ("min", "max") and request.has_mask and not request.is_grouped:
        raise ValueError(f"{op} has no identity, so with a where mask it needs 'initial'")
    return request.finish(_core.VALUES, wanted, out, keepdims)


def reduce(
    op: str, a: Any, axis: Axis, dtype: DTypeLike | None, out: Any, keepdims: bool, where: Mask,
    options: Options, initial: Any = None, skip_nan: bool = False, correction: float = 0,
) -> Any:
    settings = dtype, keepdims, initial, skip_nan, correction
    return perform(_reduce, op, a, axis, out, where, options, settings)


def _refuse_all_nan(indices: Any) -> Any:
    if indices.size and indices.item(indices.argmin()) < 0:
        raise ValueError("All-NaN slice encountered")
    return indices


def _locate(request: Request, op: str, out: Any, keepdims: bool, skip_nan: bool) -> Any:
    if out is not None and getattr(out, "dtype", F32).kind != "i":
        raise TypeError(f"out must be an array of integers, for the indices of {op}")
    request.call.skip_nan = skip_nan
    # This refuses the types that have no order.
    request.default_dtype()
    may_be_empty = request.call.where is not None or request.is_grouped
    if skip_nan and not may_be_empty and request.array_type is np.ndarray:
        request.then = _refuse_all_nan
    return request.finish(_core.INDICES, I64, out, keepdims)


def locate(
    op: str, a: Any, axis: Any, out: Any, keepdims: bool, where: Mask, options: Options,
    skip_nan: bool = False,
) -> Any:
    if type(axis) is tuple:
        raise TypeError(f"{op} takes one axis or None, not a tuple")
    return perform(_locate, op, a, axis, out, where, options, (keepdims, skip_nan))
