"""Runs a call on any kind of array. One that is repeated is not described again."""

import re
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from . import _core
from ._contexts import MEMO
from ._host import HostRequest, is_pyopencl
from ._request import Request
from ._types import Axis, Mask, Options

OPS = _core.OPS | _core.FORMS
MOST = 256

# The kind of request for each type of array that is used as it is.
KINDS: dict[type, Any] = {np.ndarray: HostRequest}

# What the library's messages call the arguments.
C_NAMES = re.compile(r"(?:bins->|apply->|outputs\[0\]\.|\bmap_(?=inputs))(\w+)")
RENAMED = {"labels": "by", "values": "out", "indices": "out", "result": "out", "q_count": "len(q)"}


def _python_name(match: re.Match[str]) -> str:
    return RENAMED.get(match[1], match[1])


def start(op: str, a: Any, axis: Axis, where: Mask, options: Options) -> Request:
    if type(a) not in KINDS and is_pyopencl(a):
        from ._device import DeviceRequest

        KINDS[type(a)] = DeviceRequest
    kind: Callable[..., Request] = KINDS.get(type(a), HostRequest)
    return kind(OPS[op], a, axis, where, options)


def _sign_the_rest(arrays: list[Any], where: Mask, options: Any, more: Any) -> Hashable:
    """Adds the further arrays in the order of their slots, and gives all that describes them."""
    signs: list[Any] = [where if isinstance(where, str) else where is True]
    if options:
        for name, value in options.items():
            if name == "params" and value:
                signs += [(key, type(number), repr(number)) for key, number in value.items()]
            elif name in ("inputs", "segments", "by"):
                signs.append((name, type(value)))
            else:
                signs.append((name, type(value), value))
        arrays += options.get("inputs", ())
    if signs[0] is False:
        arrays.append(where)
    for array in options.get("segments"), options.get("by"), *more:
        signs.append(array is None)
        if array is not None:
            arrays.append(array)
    kind = type(arrays[0])
    for array in arrays[1:]:
        if type(array) is not kind:
            raise TypeError
        signs += array.dtype, array.shape, array.strides
    return tuple(signs)


def perform(
    work: Callable[..., Any], op: str, a: Any, axis: Axis, out: Any, where: Mask, options: Options,
    settings: tuple[Any, ...] = (), more: tuple[Any, ...] = (),
) -> Any:
    """Starts a request, and has work(request, op, out, *settings, *more) complete and run it.

    Equal settings must mean the same call. `more` has any weight and bias, or None for them.
    """
    key: Any = None
    arrays = [a]
    kind = KINDS.get(type(a))
    if kind is not None and (out is None or type(out) is type(a)):
        try:
            key = (
                work, op, settings, a.dtype, a.shape, a.strides, kind.place(a),
                axis, tuple(map(type, axis)) if type(axis) is tuple else type(axis),
                out is None or (out.dtype, out.shape, out.strides),
                (where is True and not options and not more)
                or _sign_the_rest(arrays, where, options, more),
            )
            known = MEMO.get(key)
        except (TypeError, AttributeError):
            key = known = None
        # What only the memory can make wrong, such as an overlap, is left to a new request.
        if known is not None:
            try:
                return kind.repeat(known, arrays.copy(), out)
            except ValueError:
                pass

    request = start(op, a, axis, where, options)
    try:
        result = work(request, op, out, *settings, *more)
    except ValueError as error:
        if type(error) is ValueError and error.args:
            error.args = (C_NAMES.sub(_python_name, str(error)),)
        raise
    if key is not None and request.can_repeat(arrays if out is None else [*arrays, out]):
        if len(MEMO) >= MOST:
            MEMO.clear()
        MEMO[key] = request.call, request.made
    return result
