"""Makes an array of whatever is given for one: a list, a number, or a tensor with DLPack."""

import sys
from typing import Any

import numpy as np

from . import _core
from ._types import STAND_INS, Mask, Options


def is_pyopencl(a: object) -> bool:
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(a, module.Array)


def is_usable(a: Any) -> bool:
    """Whether the library can read a NumPy array where it lies."""
    is_whole = a.flags.forc or not any(stride % (a.itemsize or 1) for stride in a.strides)
    return bool(is_whole and a.dtype.isnative)


def to_array(a: Any) -> Any:
    """A pyopencl array, or a NumPy array of no subclass."""
    if isinstance(a, np.ndarray):
        # Its base class would bring back the elements that are masked.
        if hasattr(a, "filled"):
            raise TypeError("for a masked array, give a.data and where=~np.ma.getmaskarray(a)")
    elif is_pyopencl(a):
        return a
    elif hasattr(a, "__dlpack__"):
        try:
            capsule = a.__dlpack__(max_version=(1, 0))
        except TypeError:
            capsule = a.__dlpack__()
        a = _core.Exported(capsule)
        if a.stands_for:
            return np.asarray(a).view(STAND_INS[a.stands_for])
    return np.asarray(a)


def to_numpy(a: Any) -> Any:
    if type(a := to_array(a)) is not np.ndarray:
        raise TypeError("a pyopencl array can only go with a first argument that is one")
    return a


def to_arrays(where: Mask, options: Options, more: tuple[Any, ...]) -> tuple[Mask, tuple[Any, ...]]:
    """Converts all of a call's arrays but the first. Those of the options are replaced in place."""
    if "inputs" in options:
        if not isinstance(options["inputs"], (tuple, list)):
            raise TypeError("inputs must be a list of arrays, as in inputs=[y]")
        options["inputs"] = [to_array(array) for array in options["inputs"]]
    if options.get("segments") is not None:
        options["segments"] = to_array(options["segments"])
    if options.get("by") is not None:
        options["by"] = to_array(options["by"])
    if where is not True and not isinstance(where, str):
        is_plain = isinstance(where, (list, tuple, int))
        where = np.asarray(where, bool) if is_plain else to_array(where)
    return where, more and tuple([None if array is None else to_array(array) for array in more])
