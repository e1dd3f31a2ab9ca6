"""Runs a call on any kind of array. One that is repeated is not described again."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._arrays import to_array, to_arrays
from ._contexts import MEMO
from ._core import sign
from ._host import HostRequest
from ._request import Request
from ._types import Axis, Mask, Options

OPS = _core.OPS | _core.FORMS

# The kind of request for each type of array that is used as it is.
KINDS: dict[type, Any] = {np.ndarray: HostRequest}

# What the library's messages call the arguments.
C_NAMES = re.compile(r"(?:bins->|apply->|outputs\[0\]\.|\bmap_(?=inputs))(\w+)")
RENAMED = {"labels": "by", "values": "out", "indices": "out", "result": "out", "q_count": "len(q)"}


def _python_name(match: re.Match[str]) -> str:
    return RENAMED.get(match[1], match[1])


def to_first(a: Any) -> Any:
    """The first array of a call, with a type that KINDS has."""
    if type(a := to_array(a)) not in KINDS:
        from ._device import DeviceRequest

        KINDS[type(a)] = DeviceRequest
    return a


def _find_largest(request: Request, op: str, out: None) -> Any:
    return request.finish(_core.VALUES, None)


def _count_groups(kind: Any, a: Any, options: Options) -> None:
    """Sets `groups` to the largest label plus 1. Labels that have to be copied are copied once."""
    labels: Any = options["by"]
    if type(labels) is not type(a):
        options["by"] = labels = kind.adopt(a, _core.LABELS, to_array(labels))
    if labels.size and labels.dtype.kind in "biu":
        if kind is not HostRequest and labels.queue != a.queue:
            labels = labels.with_queue(a.queue)
        place: Options = {"device": options.get("device"), "max_memory": options.get("max_memory")}
        largest = kind.fetch(perform(_find_largest, "max", labels, None, None, True, place))
        options["groups"] = min(max(int(largest) + 1, 0), 2**63 - 1)


def perform(
    work: Callable[..., Any], op: str, a: Any, axis: Axis, out: Any, where: Mask, options: Options,
    settings: tuple[Any, ...] = (), more: tuple[Any, ...] = (),
) -> Any:
    """Starts a request, and has work(request, op, out, *settings, *more) complete and run it.

    Work may depend on the arrays' layouts, but not on their elements. `more` has any weight and
    bias, or None for them. The options may be changed.
    """
    kind = KINDS.get(type(a)) or KINDS[type(a := to_first(a))]
    if options and options.get("by") is not None and options.get("groups") is None:
        _count_groups(kind, a, options)
    arrays: list[Any] = []
    key = sign(arrays, kind.array_type, work, op, a, axis, out, where, options, settings, more)
    if key is None:
        where, more = to_arrays(where, options, more)
        arrays = []
        key = sign(arrays, kind.array_type, work, op, a, axis, out, where, options, settings, more)
    if (known := MEMO.get(key)) is not None:
        call, made, conversions, then = known
        for position, slot in conversions:
            arrays[position] = kind.adopt(a, slot, arrays[position])
        try:
            result = kind.repeat(call, made, arrays, out)
        except ValueError:
            # What only the memory can make wrong, such as an overlap, is left to a new request.
            pass
        else:
            return result if then is None else then(result)

    request: Request = kind(OPS[op], a, axis, where, options)
    try:
        result = work(request, op, out, *settings, *more)
    except ValueError as error:
        if type(error) is ValueError and error.args:
            error.args = (C_NAMES.sub(_python_name, str(error)),)
        raise
    if key is not None and request.is_repeatable:
        known = request.call, request.made, request.conversions(), request.then
        MEMO.keep(key, known, request.numbers_held)
    return result if request.then is None else request.then(result)
